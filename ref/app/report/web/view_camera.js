// Orbits, pans and zooms the scene's camera. A pose has the keys of a scene's [camera], and stays level.
'use strict';

function cameraToml(camera) {
  const text = (value) => (Array.isArray(value) ? `[${value.join(', ')}]` : JSON.stringify(value));
  return ['[camera]', ...Object.entries(camera).map(([key, value]) => `${key} = ${text(value)}`)].join('\n');
}

/** A pose as a target, with a distance and two angles from it. Its axes are the ground's two, then up. */
class Orbit {
  static steepest = 1.56; // Radians. Straight down, a level camera has no heading.

  #order;

  constructor({ position, look_at: target, orthographic_width: width }, upAxis) {
    this.#order = upAxis === 1 ? [0, 2, 1] : [0, 1, 2]; // Each is its own inverse.
    const [x, y, z] = this.#order.map((axis) => position[axis] - target[axis]);
    this.target = this.#order.map((axis) => target[axis]);
    this.width = width;
    this.distance = Math.max(Math.hypot(x, y, z), width ?? 0); // Nearer, an orthographic view would cut the ground.
    this.heading = x === 0 && y === 0 ? Math.PI / 2 : Math.atan2(y, x);
    this.tilt = Math.atan2(z, Math.hypot(x, y));
  }

  turn(across, down) {
    this.heading += across;
    this.tilt = clamp(this.tilt + down, -Orbit.steepest, Orbit.steepest);
  }

  /** In world units. What is seen follows the pointer. */
  pan(across, down) {
    const right = [Math.sin(this.heading), -Math.cos(this.heading), 0];
    const up = this.#direction(this.tilt + Math.PI / 2);
    this.target = this.target.map((value, c) => value - across * right[c] + down * up[c]);
  }

  zoom(factor) {
    if (this.width) this.width /= factor;
    else this.distance /= factor;
  }

  /** Rounded to about a 10,000th of the distance, so that the TOML is short and is exactly what was drawn. */
  get pose() {
    const places = clamp(Math.ceil(4 - Math.log10(this.distance)), 0, 15);
    const round = (value) => Number(value.toFixed(places));
    const world = (point) => this.#order.map((axis) => round(point[axis]));
    const position = this.#direction(this.tilt).map((value, c) => this.target[c] + this.distance * value);
    const lens = this.width && { orthographic_width: Number(this.width.toPrecision(5)) };
    return { position: world(position), look_at: world(this.target), ...lens };
  }

  #direction(tilt) {
    return [Math.cos(tilt) * Math.cos(this.heading), Math.cos(tilt) * Math.sin(this.heading), Math.sin(tilt)];
  }
}

class CameraControl {
  static restMilliseconds = 250; // A wheel has no release.

  /** Undefined while the camera is the file's. */
  pose;

  #camera = null;
  #upAxis = 1;
  #stage;
  #events;
  #rest = null;
  #toggle = choice(false, { title: 'Key c', onclick: () => this.toggle() }, 'Move the camera');
  #hint = el('p', { class: 'quiet', hidden: true }, 'Drag to orbit, with Shift to pan. Scroll to zoom.');
  #copy = el('div');

  /** `events` has onMove(), for each step, and onRest(). */
  constructor(pose, stage, events) {
    const isPoint = (point) => Array.isArray(point) && point.length === 3 && point.every(Number.isFinite);
    this.pose = isPoint(pose?.position) && isPoint(pose.look_at) ? pose : undefined;
    this.#stage = stage;
    this.#events = events;
    fill(byId('camera'), el('h3', {}, 'Camera'), this.#toggle, this.#hint, this.#copy);
  }

  /** The move ends when the file's camera changes: the latest word counts. Imported draws have none. */
  show(camera, upAxis) {
    // How far away look_at lies follows the ground, so only its direction is the file's.
    const key = ({ position, look_at: target, orthographic_width: width }) => {
      const along = target.map((value, c) => value - position[c]);
      return String([position, width, along.map((value) => Math.round((1e6 * value) / Math.hypot(...along)))]);
    };
    if (!camera || (this.#camera && key(this.#camera) !== key(camera))) this.pose = undefined;
    if (!camera && this.#stage.steering) this.toggle();
    byId('camera').hidden = !camera;
    this.#camera = camera;
    this.#upAxis = upAxis;
    this.#showCopy();
  }

  toggle() {
    const on = !this.#stage.steering && this.#camera !== null;
    this.#stage.steering = on ? this : null;
    this.#toggle.setAttribute('aria-pressed', on);
    this.#hint.hidden = !on;
  }

  drag(dx, dy, event) {
    const { size, fov_horizontal: fov } = this.#camera;
    const { screen, zoom } = this.#stage.viewport;
    this.#move((orbit) => {
      const frameWidth = orbit.width ?? 2 * orbit.distance * Math.tan((fov * Math.PI) / 360);
      const stageHeight = (frameWidth * screen.height) / (size[0] * zoom);
      if (event.shiftKey || event.buttons !== 1) orbit.pan(dx * stageHeight, dy * stageHeight);
      else orbit.turn(3 * dx, 3 * dy);
    });
  }

  zoom(factor) {
    this.#move((orbit) => orbit.zoom(Math.sqrt(factor)));
    this.#rest = setTimeout(() => this.release(), CameraControl.restMilliseconds);
  }

  release() {
    this.#showCopy();
    this.#events.onRest();
  }

  #move(change) {
    clearTimeout(this.#rest);
    const orbit = new Orbit(this.pose ?? this.#camera, this.#upAxis);
    change(orbit);
    this.pose = orbit.pose;
    this.#events.onMove();
  }

  #showCopy() {
    const reset = () => {
      this.pose = undefined;
      this.release();
    };
    const fov = this.#camera?.fov_horizontal;
    const lens = fov && { fov_horizontal: Number(fov.toPrecision(12)) }; // It came back through a tangent.
    fill(this.#copy, this.pose && [
      commandBox('As TOML', cameraToml({ ...this.#camera, ...lens, ...this.pose })),
      link('Back to the file’s camera', reset),
    ]);
  }
}

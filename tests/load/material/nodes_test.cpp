#include "load/material/material_scene.hpp"
#include "unreal/translate/formula.hpp"

namespace gt::test {
namespace {

using Nodes = MaterialScene;

TEST_F(Nodes, AnUnwiredPinTakesItsClassesConstant) {
    const Out six = number(6);
    expect(m.add("Add", {{"A", six}}), {7});
    expect(m.add("Subtract", {{"B", six}}), {-5});
    expect(m.add("Multiply", {{"A", six}, {"ConstB", 0.5}}), {3});
    expect(m.add("Divide", {{"A", six}}), {3});
    expect(m.add("Power", {{"Base", six}}), {36});
    expect(m.add("LinearInterpolate", {{"A", six}}), {3.5});
    expect(m.add("Clamp", {{"Input", six}}), {1});
    expect(m.add("Clamp", {{"Input", six}, {"ClampMode", "CMODE_ClampMin"}}), {6});
    expect(m.add("Max", {{"A", number(-2)}}), {1});
    expect(m.add("Add", {{"A", six}, {"B", m.add("Reroute")}}), {7});
    check_expected();
}

TEST_F(Nodes, GiveValuesWorkedByHand) {
    const Out v = vector(-1.25, 0.5, 2.75);
    const auto of = [&](const std::string& type) { return m.add(type, {{"Input", v}}); };
    expect(of("OneMinus"), {2.25, 0.5, -1.75});
    expect(of("Saturate"), {0, 0.5, 1});
    expect(of("Frac"), {0.75, 0.5, 0.75});
    expect(of("Floor"), {-2, 0, 2});
    expect(of("Truncate"), {-1, 0, 2});
    expect(of("Sign"), {-1, 1, 1});
    expect(of("Sine"), {-1, 0, -1});
    expect(m.add("Cosine", {{"Input", number(1)}, {"Period", 6.0}}), {0.5});
    expect(of("ConstantBiasScale"), {-0.125, 0.75, 1.875});
    expect(m.add("Power", {{"Base", v}}), {0, 0.25, 7.5625});
    expect(m.add("Desaturation", {{"Input", vector(1, 0, 0)}}), {0.3, 0.3, 0.3});
    expect(m.add("Desaturation", {{"Input", vector(1, 0, 0)}, {"Fraction", number(0.5)}}),
           {0.65, 0.15, 0.15});
    expect(m.add("SmoothStep", {{"Value", number(0.25)}}), {0.15625});
    expect(m.add("Distance", {{"A", vector(1, 2, 2)}, {"B", number(0)}}), {3});
    expect(m.add("DotProduct", {{"A", v}, {"B", vector(4, 2, 0)}}), {-4});
    expect(m.add("CrossProduct", {{"A", vector(1, 0, 0)}, {"B", vector(0, 1, 0)}}), {0, 0, 1});
    expect(m.add("Normalize", {{"VectorInput", vector(3, 0, 4)}}), {0.6, 0, 0.8});
    const Out ends = m.add("ComponentMask", {{"Input", v}, {"R", true}, {"B", true}});
    expect(m.add("AppendVector", {{"A", ends}, {"B", v.take("g")}}), {-1.25, 2.75, 0.5});
    expect(m.add("ComponentMask", {{"Input", number(7)}, {"G", true}, {"A", true}}), {7, 7});
    const Fields branches{
        {"A", number(2)}, {"ConstB", 2.0}, {"AGreaterThanB", number(1)}, {"ALessThanB", number(-1)}};
    expect(m.add("If", branches), {1});
    const Out with_equal = m.add("If", branches);
    m[with_equal]["AEqualsB"] = number(5);
    expect(with_equal, {5});
    // A quarter turn about z takes (1, 0, 0) to (0, 1, 0), and the node gives the difference.
    expect(m.add("RotateAboutAxis", {{"NormalizedRotationAxis", vector(0, 0, 1)},
                                     {"RotationAngle", number(0.25)},
                                     {"PivotPoint", vector(0, 0, 0)},
                                     {"Position", vector(1, 0, 0)}}),
           {-1, 1, 0});
    check_expected();
}

TEST_F(Nodes, KnowWhereThePixelIs) {
    const Out position = m.add("WorldPosition");
    expect(position, {250, 450, 30});
    expect(m.add("Abs", {{"Input", position.at(2).take("b")}}), {30});
    expect(m.add("LandscapeLayerCoords", {{"MappingScale", 5.0}}), {0.5, 0.9});
    expect(m.add("TextureCoordinate", {{"UTiling", 2.0}}), {5, 4.5});
    expect(m.add("Panner", {{"SpeedY", 0.25}}), {2.5, 5});
    expect(m.add("VertexNormalWS"), {0, 0, 1});
    m.fields["Normal"] = vector(3, 0, 4);
    expect(m.add("PixelNormalWS"), {0.6, 0, 0.8});
    expect(m.add("Fresnel"), {0.04 + 0.96 * 0.00032});  // Seen from above, 1 - n.v is 0.2.
    expect(m.add("TransformPosition",
                 {{"Input", position}, {"TransformSourceType", "TRANSFORMPOSSOURCE_World"}}),
           {2.5, 4.5, 0.3});
    check_expected("uniforms.Time = 2");
}

TEST_F(Nodes, EpicsFunctionsMatchTheirPinsByName) {
    const auto call = [&](const std::string& name, const std::map<std::string, Out>& arguments,
                          const std::string& output = "Result") {
        return m.call("/Engine/Functions/" + name, arguments, {output});
    };
    expect(call("CheapContrast", {{"In", number(0.625)}, {"Contrast", number(1)}}), {0.875});
    expect(call("MakeFloat3", {{"X", number(1)}, {"Y", number(2)}, {"Z", number(3)}}), {1, 2, 3});
    expect(call("BreakOutFloat3Components", {{"Float3", vector(4, 5, 6)}}, "G"), {5});
    expect(call("FlattenNormal", {{"Normal", vector(1, 0, 0)}, {"Flatness", number(0.25)}}), {0.75, 0, 0.25});
    // Over a flat base the detail is unchanged, and twice as long.
    expect(call("BlendAngleCorrectedNormals",
                {{"BaseNormal", vector(0, 0, 1)}, {"AdditionalNormal", vector(0.6, 0, 0.8)}}),
           {1.2, 0, 1.6});
    check_expected();
    EXPECT_THAT(load().notes, has_note("FlattenNormal is lerp(Normal, float3(0, 0, 1), Flatness)"));
}

TEST_F(Nodes, EveryRowOfTheTablesCompiles) {
    const Out value = vector(0.25, 0.5, 0.75);
    const Out texture = m.add("TextureObject");
    const auto wire = [&](const unreal::Operand& operand) {
        return operand.width == unreal::texture_object ? texture : value;
    };
    std::vector<Out> all;
    for (const unreal::Formula& formula : unreal::class_formulas()) {
        Fields fields;
        for (const unreal::Operand& operand : formula.operands) {
            if (!operand.pin.empty()) fields[std::string(operand.pin)] = wire(operand);
        }
        if (const std::size_t equals = formula.variant.find('='); equals != std::string_view::npos) {
            const std::string wanted(formula.variant.substr(equals + 1));
            fields[std::string(formula.variant.substr(0, equals))] =
                wanted == "true" ? Field(true) : Field(wanted);
        }
        if (formula.name != "BlendMaterialAttributes")
            all.push_back(m.add(std::string(formula.name), fields));
    }
    for (const unreal::Formula& formula : unreal::function_formulas()) {
        std::map<std::string, Out> arguments;
        for (const unreal::Operand& operand : formula.operands)
            arguments[std::string(operand.pin)] = wire(operand);
        all.push_back(m.call(fmt::format("/Engine/{}", formula.name), arguments,
                             {formula.variant.empty() ? "Result" : std::string(formula.variant)}));
    }
    for (const Out& node : all) expect(node, {});
    const LoadedScene loaded = load("unbound = \"zero\"");
    EXPECT_THAT(loaded.notes, testing::Not(has_note("no value that we know")));
    std::set<std::string> traced;
    for (const TraceValue& one : trace_pixel(loaded.scene, pixel)) traced.insert(one.node);
    for (const Out& node : all) EXPECT_TRUE(traced.contains(m.nodes[node.node].name));
}

TEST_F(Nodes, AFunctionCastsItsArgumentsAndIsTracedByItsCall) {
    Draft f{"MaterialFunction", "/Game/MF_Twice"};
    const Out preview = f.input("Extra", "Scalar");
    f[preview]["PreviewValue"] = unreal::Vector{0.125, 0, 0, 1};
    f.output("Result",
             f.add("Add", {{"A", f.add("Multiply", {{"A", f.input("In", "Scalar")}, {"ConstB", 2.0}})},
                           {"B", preview}}));
    f.save(folder / "Content");
    m.fields["Roughness"] = m.call(f, {{"In", vector(0.25, 9, 9)}});
    m.fields["BaseColor"] = m.call(f, {{"In", number(0.125)}});
    const Scene scene = load().scene;
    EXPECT_EQ(drawn(scene, "roughness"), 0.625);

    const std::string inner = "MaterialExpressionMaterialFunctionCall_0/MaterialExpressionMultiply_0";
    const std::vector<TraceValue> trace = trace_pixel(scene, pixel);
    const auto value = std::ranges::find(trace, inner, &TraceValue::node);
    ASSERT_NE(value, trace.end());
    EXPECT_EQ(value->stage, "MF_Twice");
    EXPECT_EQ(value->title, "Multiply");
    const Image frame = render(scene, {.probes = {inner, value->name, "MaterialExpressionAdd_0"}}).frame;
    EXPECT_EQ(frame.find("MaterialExpressionAdd_0.0")->values[0], 0.375);  // Of the first call drawn.
    EXPECT_EQ(frame.find(inner + ".0")->values[0], 0.5);
    EXPECT_EQ(frame.find(value->name + ".0")->values[0], 0.5);
}

TEST_F(Nodes, AFunctionAloneIsShownWithItsInputsAsParameters) {
    m.class_name = "MaterialFunction";
    const Out grey = m.add("AppendVector", {{"A", m.input("Pair", "Vector2")}, {"B", number(0.75)}});
    m.output("Tinted Color", grey);
    m.output("Roughness", m.input("Wet", "Scalar"));
    const Scene scene = load("uniforms.Wet = 0.25").scene;
    EXPECT_EQ(drawn(scene, "albedo.B"), 0.75);
    EXPECT_EQ(drawn(scene, "roughness"), 0.25);

    m.nodes.clear();
    m.output("Result", m.set_attributes(m.input("In", "MaterialAttributes"), {{"Roughness", number(0.125)}}));
    EXPECT_EQ(drawn(load().scene, "roughness"), 0.125);
}

TEST_F(Nodes, AttributesMixOneByOne) {
    const Out red = m.set_attributes({}, {{"BaseColor", vector(1, 0, 0)}, {"Roughness", number(1)}});
    const Out grey = m.add("MakeMaterialAttributes", {{"BaseColor", number(0.5)}});
    m.fields = {{"bUseMaterialAttributes", true},
                {"Roughness", number(0)},
                {"MaterialAttributes",
                 m.add("BlendMaterialAttributes", {{"A", red}, {"B", grey}, {"Alpha", number(0.25)}})}};
    const Scene scene = load().scene;
    EXPECT_EQ(drawn(scene, "albedo.R"), 0.875);
    EXPECT_EQ(drawn(scene, "albedo.B"), 0.125);
    EXPECT_EQ(drawn(scene, "roughness"), 0.875);
    EXPECT_EQ(drawn(scene, "normal.Z"), 1);
}

TEST_F(Nodes, LayersBlendByWeightHeightAndAlpha) {
    Fields layers;
    auto layer = [&, i = 0](const std::string& name, const std::string& type, const Out& value) mutable {
        layers[unreal::element("Layers", i, "LayerName")] = name;
        layers[unreal::element("Layers", i, "BlendType")] = type;
        layers[unreal::element("Layers", i, "ConstHeightInput")] = 0.75;
        layers[unreal::element("Layers", i++, "LayerInput")] = value;
    };
    layer("Snow", "LB_AlphaBlend", number(1));
    layer("Sand", "LB_WeightBlend", number(0.5));
    layer("Rock", "LB_HeightBlend", number(0.125));
    layer("Moss", "LB_WeightBlend", m.add("TextureSampleParameter2D", {{"ParameterName", "Moss"}}).take("r"));
    // Sand weighs 0.25 and rock 0.75, so they give 0.21875; snow covers a half. Moss needs no texture.
    expect(m.add("LandscapeLayerBlend", layers), {0.609375});
    expect(m.add("LandscapeLayerSample", {{"ParameterName", "Rock"}}), {0.5});
    check_expected("textures = { Snow = 0.5, 'layer sand' = 0.25, Rock = 0.5 }");
}

TEST_F(Nodes, CustomCodeRunsWithItsInputsAndOutputs) {
    const Out custom = m.add("Custom", {{"Code", "Half = A * 0.5;\r\nif (A.x > 0) return A.y;\r\nreturn -1;"},
                                        {"OutputType", "CMOT_Float1"},
                                        {"Inputs[0].InputName", "A"},
                                        {"Inputs[0].Input", vector(1, 2, 3)},
                                        {"AdditionalOutputs[0].OutputName", "Half"},
                                        {"AdditionalOutputs[0].OutputType", "CMOT_Float3"}});
    expect(m.add("Abs", {{"Input", custom}}), {2});
    expect(m.add("Abs", {{"Input", custom.at(1)}}), {0.5, 1, 1.5});
    expect(m.add("Custom", {{"Code", "0.25 // one expression"}}), {0.25, 0.25, 0.25});
    check_expected();
}

TEST_F(Nodes, AnOpacityMaskCutsHoles) {
    m.fields = {{"BlendMode", "BLEND_Masked"}, {"OpacityMask", m.scalar("Mask", 0.34)}};
    EXPECT_EQ(drawn(load().scene, "object"), 1);
    EXPECT_EQ(drawn(load("uniforms.Mask = 0.33").scene, "object"), 0);
}

TEST_F(Nodes, UsersNamesStayText) {
    m.fields["Roughness"] = m.scalar("x; \\\n#error */ 草", 0.25);
    m.nodes[0].name = "float";
    EXPECT_EQ(drawn(load().scene, "roughness"), 0.25);
}

}  // namespace
}  // namespace gt::test

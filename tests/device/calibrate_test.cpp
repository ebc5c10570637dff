#include "device/calibrate/error_lines.hpp"
#include "gpu_fixture.hpp"
#include "judge/profile.hpp"

namespace gt::test {
namespace {

void expect_covers(const Tolerances& wide, const Tolerances& narrow) {
    EXPECT_TRUE(wide.lod_formula == narrow.lod_formula || wide.lod_formula == LodFormula::either);
    int index = 0;
    for (const auto member :
         {&Tolerances::snap_pixels, &Tolerances::float_ulps, &Tolerances::lod_below, &Tolerances::lod_above,
          &Tolerances::texel_offset, &Tolerances::filter_unorm8, &Tolerances::filter_srgb,
          &Tolerances::filter_wide, &Tolerances::filter_relative, &Tolerances::srgb_decode,
          &Tolerances::block_absolute, &Tolerances::block_relative, &Tolerances::anisotropy_share,
          &Tolerances::unorm_write_codes, &Tolerances::srgb_write_codes}) {
        EXPECT_GE(wide.*member, narrow.*member) << "member " << index;
        ++index;
    }
    for (const auto member :
         {&FunctionTolerances::divide_steps, &FunctionTolerances::exp2_steps, &FunctionTolerances::log2_error,
          &FunctionTolerances::sin_cos_error, &FunctionTolerances::inverse_trig_error}) {
        EXPECT_GE(wide.functions.*member, narrow.functions.*member) << "member " << index;
        ++index;
    }
    EXPECT_GE(wide.functions.half_precision, narrow.functions.half_precision);
    for (const auto promise :
         {&FunctionTolerances::half_precision_only_es, &FunctionTolerances::halves_round_to_nearest,
          &FunctionTolerances::reversed_smoothstep, &FunctionTolerances::reversed_clamp,
          &FunctionTolerances::keeps_denormal_texels}) {
        EXPECT_LE(wide.functions.*promise, narrow.functions.*promise) << "member " << index;
        ++index;
    }
}

using Calibrate = OnGpu;

TEST_F(Calibrate, FreshProbesStayWithinTheShippedProfile) {
    if (gpu().name().find("llvmpipe") == std::string::npos) GTEST_SKIP() << "the figures are llvmpipe's";
    const Calibration calibration = gpu().calibrate(2);  // The profile comes from seed 1.
    const Tolerances& shipped = profile_for_device(gpu().name()).tolerances;
    expect_covers(shipped, calibration.measured);
    const AnisotropyTolerances& found = calibration.measured.anisotropy;
    EXPECT_EQ(found.filter, shipped.anisotropy.filter);
    // One profile serves Mesa 25, which follows them, and 26.
    if (found.filter != AnisotropicFilter::unknown) {
        EXPECT_EQ(found.explicit_gradients, shipped.anisotropy.explicit_gradients);
    }
    EXPECT_GE(found.explicit_gradients, shipped.anisotropy.explicit_gradients);
    EXPECT_LE(found.lod_levels, shipped.anisotropy.lod_levels);
    EXPECT_LE(found.weights, shipped.anisotropy.weights);
    expect_covers(calibration.tolerances, calibration.measured);

    // It sees what is known to be there: rounding to 8 sub-pixel bits, and a log2 that is linear between
    // powers of two, taken of the squared length.
    EXPECT_NEAR(calibration.measured.snap_pixels, 0.5 / 256, 0.05 / 256);
    EXPECT_NEAR(calibration.measured.lod_below, 0.0861 / 2, 0.001);

    const Profile profile{
        .name = "fresh", .tolerances = calibration.tolerances, .sources = calibration.sources};
    EXPECT_NO_THROW(parse_profile(profile_text(profile), "fresh.toml"));
}

TEST(GenericProfile, CoversBothDevices) {
    expect_covers(load_profile("generic").tolerances, load_profile("llvmpipe").tolerances);
    expect_covers(load_profile("generic").tolerances, load_profile("nvidia").tolerances);
}

TEST(ErrorLines, TellAProportionalErrorFromAConstantOne) {
    gl::ErrorLines proportional;
    gl::ErrorLines constant;
    for (const double spread : {0.0, 0.5, 1.0}) {
        proportional.add(spread, 0.001 + 0.03 * spread);
        constant.add(spread, 0.004);
    }
    const std::size_t fit = gl::ErrorLines::best_slope({&proportional, 1});
    EXPECT_DOUBLE_EQ(gl::ErrorLines::slope(fit), 0.03);
    EXPECT_NEAR(proportional.absolute(fit), 0.001, 1e-12);
    EXPECT_EQ(gl::ErrorLines::best_slope({&constant, 1}), 0);
}

}  // namespace
}  // namespace gt::test

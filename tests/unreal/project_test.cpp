#include <gmock/gmock.h>

#include "support/folders.hpp"
#include "support/refusal.hpp"
#include "unreal/circuit.hpp"
#include "unreal/writer/recipe.hpp"

namespace gt::test {
namespace {

class UnrealProject : public testing::Test {
protected:
    std::filesystem::path save(const Draft& draft) { return draft.save(folder / "Content"); }

    unreal::Material open(const Draft& draft) { return resolve_material(project, project.open(save(draft))); }

    auto following(const Draft& draft) {
        return [&] { unreal::Circuit(project, open(draft), unreal::Drawing::surface).result("BaseColor"); };
    }

    static Draft redirector(const std::string& from, const std::string& to) {
        return {"ObjectRedirector", from, {{"Target", reference_to(to)}}};
    }

    TempFolder folder;
    unreal::Project project;
};

TEST_F(UnrealProject, FindsAParentThroughARedirectorAndAPluginInAnyLetterCase) {
    write_text(folder / "Game.uproject", "{}");
    write_text(folder / "Plugins/Vendor/folder/Rocks.uplugin", "{}");
    Draft{"Material", "/Rocks/Masters/M_Rock"}.save(folder / "Plugins/Vendor/folder/Content");
    save(redirector("/Game/M_Old", "/rocks/masters/m_rock"));
    EXPECT_EQ(open(instance_of({"Material", "/Game/M_Old"}, "/Game/MI")).base->name, "M_Rock");
}

TEST_F(UnrealProject, TheNearestOverrideWins) {
    const Draft master{"Material", "/Game/M"};
    Draft parent = instance_of(master, "/Game/MI_Parent");
    parent.override_parameter("Range", 1.0);
    parent.override_parameter("Start", 2.0);
    Draft child = instance_of(parent, "/Game/MI_Child");
    child.override_parameter("range", 3.0);
    save(master);
    save(parent);
    const unreal::Material material = open(child);
    EXPECT_EQ(*material.override_of(unreal::ParameterKind::scalar, "Range"), unreal::Value(3.0));
    EXPECT_EQ(*material.override_of(unreal::ParameterKind::scalar, "Start"), unreal::Value(2.0));
}

TEST_F(UnrealProject, SaysWhatIsMissingAndWhereItBelongs) {
    EXPECT_THAT(following(instance_of({"Material", "/Game/A/M_Gone"}, "/Game/MI_1")),
                refuses("/Game/A/M_Gone is missing; restore it as"));
    EXPECT_THAT(following(instance_of({"Material", "/Rocks/M"}, "/Game/MI_2")),
                refuses("copy the plugin into"));
}

TEST_F(UnrealProject, RefusesEachKindOfCycle) {
    EXPECT_THAT(following(instance_of({"Material", "/Game/MI"}, "/Game/MI")),
                refuses("parents form a cycle"));
    EXPECT_THAT(following(redirector("/Game/R", "/Game/R")), refuses("form a cycle"));

    Draft wires{"Material", "/Game/M_Wires"};
    wires.fields["BaseColor"] = wires.add("Add", {{"A", Out{0}}});
    EXPECT_THAT(following(wires), refuses("cycle of wires"));

    Draft function{"MaterialFunction", "/Game/MF"};
    function.output("Result", function.call(function.path, {}));
    save(function);
    Draft calls{"Material", "/Game/M_Calls"};
    calls.fields["BaseColor"] = calls.call(function, {});
    EXPECT_THAT(following(calls), refuses("cycle of functions"));
}

TEST_F(UnrealProject, RefusesFunctionsThatDoubleAtEachLevel) {
    Draft inner{"MaterialFunction", "/Game/MF_0"};
    inner.output("Result", inner.add("Constant"));
    for (int level = 1; level <= 40; ++level) {
        save(inner);
        Draft outer{level < 40 ? "MaterialFunction" : "Material", "/Game/MF_" + std::to_string(level)};
        const Out sum = outer.add("Add", {{"A", outer.call(inner, {})}, {"B", outer.call(inner, {})}});
        if (level < 40) outer.output("Result", sum);
        if (level == 40) outer.fields["BaseColor"] = sum;
        inner = outer;
    }
    EXPECT_THAT(following(inner), refuses("past the limit"));
}

}  // namespace
}  // namespace gt::test

#include "core/find_file.hpp"

#include <gtest/gtest.h>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/unicode.hpp"
#include "support/folders.hpp"

namespace gt::test {
namespace {

TEST(FindFile, TakesEitherSlashAnyLetterCaseAndEitherFormOfAnAccent) {
    const TempFolder folder;
    const std::filesystem::path file = folder / "Tex/R\u00F6ck.PNG";
    write_text(file, "");
    for (const char* written : {"Tex/R\u00F6ck.PNG", "TEX\\R\u00D6CK.png", "tex/RO\u0308CK.png"})
        EXPECT_EQ(find_file(folder.path(), written), file) << written;
    EXPECT_EQ(find_file(folder.path(), "tex/rock.png"), std::nullopt);
    EXPECT_EQ(find_file(folder.path(), "tex"), std::nullopt);
}

TEST(FindFile, PrefersTheExactSpellingAndRefusesToGuess) {
    const TempFolder folder;
    write_text(folder / "k.fxh", "");
    write_text(folder / "K.fxh", "");
    EXPECT_EQ(find_file(folder.path(), "K.fxh"), folder / "K.fxh");
    EXPECT_THROW(find_file(folder.path(), "k.FXH"), InputError);
}

TEST(Unicode, Latin1BytesAreKeptInNamesAndReplacedInText) {
    EXPECT_EQ(folded_name("SC\xE8NE"), "sc\xE8ne");
    EXPECT_EQ(valid_utf8("sc\xE8ne, sc\u00E8ne"), "sc\uFFFDne, sc\u00E8ne");
}

}  // namespace
}  // namespace gt::test

// write_unreal_examples FOLDER: the assets of examples/unreal.

#include "unreal/writer/recipe.hpp"

int main(int argc, char** argv) {
    if (argc != 2) return 2;
    gt::test::write_examples(argv[1]);
}

// No shell on Windows expands *.toml. This asks MinGW's start-up code to.
extern "C" {
int _dowildcard = -1;
}

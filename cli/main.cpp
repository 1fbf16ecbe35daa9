#include "command.hpp"

int main(int argc, char** argv) { return abut::cli::run(argc, argv); }

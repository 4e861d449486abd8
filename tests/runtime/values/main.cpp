#include "../support/Check.hpp"

int main(int argc, char** argv) { return check::runTests(argc, argv); }

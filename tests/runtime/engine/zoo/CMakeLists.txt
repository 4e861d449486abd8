add_library(engine_zoo MODULE)
set_target_properties(engine_zoo PROPERTIES LIBRARY_OUTPUT_DIRECTORY "$<1:${CMAKE_CURRENT_BINARY_DIR}/..>")
luasf_add_bindings(engine_zoo MODULE zoo HEADERS Zoo.hpp NAMESPACES zoo PARTS 1 STRICT)

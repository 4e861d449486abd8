//! The standard library's types.

use insta::assert_snapshot;

use crate::support::{Fixture, bind};

#[test]
fn text_and_paths_are_strings() {
    let header = "#include <filesystem>
        #include <string>
        std::string greet(const std::string& name, std::string_view title, const char* tail);
        std::filesystem::path beside(const std::filesystem::path& file, std::wstring name);
        const char* lastError();";
    assert_snapshot!(bind(header, "").summary(&["beside"]));
}

#[test]
fn an_optional_is_a_value_or_nil() {
    let header = "#include <optional>
        std::optional<int> find(std::optional<bool> exact, int key, std::optional<float> limit);";
    assert_snapshot!(bind(header, "").summary(&["find"]));
}

#[test]
fn containers_are_tables() {
    let header = "#include <array>
        #include <vector>
        struct Cell { int value; };
        std::vector<std::vector<Cell>> grid(const std::vector<Cell>& cells, std::array<float, 2> size);
        std::vector<unsigned char> bytes();";
    assert_snapshot!(bind(header, "").summary(&["bytesAsString"]));
}

#[test]
fn a_variant_gets_members_for_each_alternative() {
    let header = "#include <variant>
        class Signal {
        public:
            struct Start {};
            struct Stop {};
            template <class T> Signal(const T& payload);
            template <class T> bool is() const;
            template <class T> const T* getIf() const;
        private:
            std::variant<Start, Stop> data;
        };";
    let bindings = bind(header, "demo::Signal: {variant: {test: is, get: getIf}}");
    assert_snapshot!(bindings.summary(&["Signal.type", "Signal.getIfStop"]));
}

#[test]
fn sizes_stay_as_spelled_with_no_flags_from_the_user() {
    let header = "#include <cstddef>
        #include <cstdint>
        std::size_t grow(std::size_t size, std::uint64_t by);";
    assert_snapshot!(bind(header, "").summary(&["grow"]));
}

#[test]
fn a_time_point_is_copyable_whatever_its_clock_is_called() {
    let header = "namespace std::chrono { template <class Clock> class time_point {}; }
        namespace std::filesystem { struct _FilesystemClock; }
        namespace demo { struct Stamp { ~Stamp(); std::chrono::time_point<std::filesystem::_FilesystemClock> at; }; }";
    assert!(Fixture::of_files(header, "").bind().whole_stub().contains("function demo.Stamp.new(other) end"));
}

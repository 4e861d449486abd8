//! Comments and names from C++, as the stub shows them.

use insta::assert_snapshot;

use crate::support::bind;

#[test]
fn doxygen_becomes_markdown() {
    let header = r"
        ////////////////////////////////////////
        /// \brief Paint a wall, which takes
        ///        a while
        ///
        /// Uses a demo::Brush of \p coats coats, <b>never</b> a
        /// List<int> or `nullptr`:
        /// \li first the \em primer
        /// \li then the
        ///     %Colour
        ///
        /// \code
        /// if (ready)
        ///     paint(2, litres);
        /// \endcode
        ///
        /// \warning It smells
        /// \param coats  How many
        ///               layers
        /// \param[out] litres Paint used
        /// \return `true` if done
        /// \see `sand`
        ////////////////////////////////////////
        bool paint(int coats, float& litres);

        /**
         * Sand a wall.
         * @param grit How fine
         */
        void sand(int grit);

        enum class Finish {
            Matt, //!< Without shine
            Gloss ///< With shine
        };";
    assert_snapshot!(bind(header, "").stub());
}

#[test]
fn deprecations_come_from_attributes_and_comments() {
    let header = r#"[[deprecated("Use fresh()")]] void stale();
        /// \deprecated Use `fresh` instead
        void older();
        class [[deprecated]] Relic { ~Relic(); };"#;
    assert_snapshot!(bind(header, "").stub());
}

#[test]
fn lua_keywords_are_no_obstacle() {
    let header = "struct Range { ~Range(); int end; int package; void repeat(int until) const; };
        enum class Word { nil, then };
        namespace local { void function(int in, int global); void plain(); }";
    assert_snapshot!(bind(header, "").stub());
}

#[test]
fn a_comment_stays_text() {
    let header = "/// @class Forged
        ///
        /// | 'alternative'
        ///
        /// ]] os.exit() --[[\u{b}os.exit()\u{2028}os.exit()
        /// \\code
        ///   @diagnostic disable
        /// \\endcode
        /// \\param count [] | string
        [[deprecated(\"one\\ros.exit()\\n| two\")]] void tricky(int count);";
    let stub = bind(header, "").stub();
    let is_ours = |line: &&str| line.starts_with("---@") || !line.starts_with("---");
    let ours: Vec<_> = stub.split(['\n', '\r']).filter(is_ours).collect();
    assert_eq!(
        ours,
        ["---@deprecated", "---@param count integer # [] | string", "function demo.tricky(count) end", ""]
    );
    assert_snapshot!(stub);
}

#[test]
fn the_docstrings_in_the_bindings_are_the_stub() {
    // The long comment needs several literals.
    let header = format!(
        "/// A \"quoted\" é??/ \\\\.\nvoid speak();\n/// {}\nstruct Tale {{ enum Kind {{ Tall }}; }};",
        "é".repeat(5000)
    );
    let files = bind(&header, "").0.files;
    let (_, list) = files["src/bindings/part1.bind.cpp"].split_once("unit_docstrings[] = {\n").unwrap();
    let literals = list.lines().map_while(|line| line.trim().strip_prefix('"')?.strip_suffix("\","));
    assert_eq!(String::from_utf8(literals.flat_map(unescape).collect()).unwrap(), files["demo.d.lua"]);
}

/// The bytes that the inside of a C++ string literal stands for.
fn unescape(literal: &str) -> Vec<u8> {
    let mut bytes = literal.bytes();
    let next = || match bytes.next()? {
        b'\\' => match bytes.next()? {
            b'n' => Some(b'\n'),
            first @ b'0'..=b'3' => Some(bytes.by_ref().take(2).fold(first - b'0', |sum, it| sum * 8 + (it - b'0'))),
            other => Some(other),
        },
        other => Some(other),
    };
    std::iter::from_fn(next).collect()
}

#[test]
fn a_module_with_an_entry_point_has_its_stub_once_and_no_list_of_codecs() {
    let mut fixture = crate::support::Fixture::new("/// Speaks.\nvoid speak();", "");
    fixture.job.has_entry_point = true;
    let files = fixture.bind().0.files;
    assert_eq!(
        Vec::from_iter(files.iter().filter(|(_, text)| text.contains("Speaks.")).map(|it| it.0)),
        ["demo.d.lua"]
    );
    assert!(!files.contains_key("callback_codecs.json"));
}

#[test]
fn the_stub_names_a_copy_of_a_constant_and_a_result_that_an_iterator_repeats() {
    let header = "#include <optional>
        class Lens { float scale; public: void zoom(float factor); float size() const; };
        class Mark { int id; public: int number() const; };
        class Camera {
        public:
            const Lens& lens() const;
            Lens spare() const;
            Lens& mounted();
            const Mark& mark() const;
            std::optional<int> poll();
            std::optional<int> peek() const;
        };
        extern const Lens standard;";
    assert_snapshot!(bind(header, "demo::Camera::poll: {iterator: frames}").stub());
}

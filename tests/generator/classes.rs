//! Classes and their members.

use insta::assert_snapshot;

use crate::support::bind;

#[test]
fn a_value_is_copied_and_converts_from_a_table() {
    assert_snapshot!(bind("struct Point { int x; int y = 0; };", "").whole_stub());
}

#[test]
fn a_struct_of_strings_and_containers_is_copied_like_a_value() {
    let header = "#include <string>
        #include <vector>
        struct Named { std::string name; };
        struct Tagged : Named { const std::vector<int> tags; };
        struct Pointing { std::string name; Named* other; };
        struct Virtual { std::string name; virtual void act(); virtual ~Virtual() = default; };
        struct Owning { int file; ~Owning(); };
        class Hidden { std::string name; };";
    let bindings = bind(header, "");
    let copied = bindings.whole_stub().lines().filter_map(|line| Some(line.split_once(".__copy = ")?.0));
    assert_eq!(Vec::from_iter(copied), ["demo.Named", "demo.Tagged"]);
}

#[test]
fn a_resource_lives_on_the_heap() {
    let header = "class Door {
        public:
            explicit Door(int width);
            Door(const Door&) = delete;
            ~Door();
            void open();
            bool isOpen() const;
        private:
            void creak();
        };";
    assert_snapshot!(bind(header, "").summary(&["Door.new", "Door.open", "Door.isOpen"]));
}

#[test]
fn only_public_bases_are_inherited() {
    let header = "struct Named { virtual ~Named(); virtual int id() const = 0; };
        struct Sized { ~Sized(); int size; };
        struct Secret { ~Secret(); };
        struct Crate : Named, Sized, private Secret { int id() const override; };";
    assert_snapshot!(bind(header, "").summary(&[]));
}

#[test]
fn a_using_declaration_brings_back_hidden_overloads() {
    let header = "struct Base { ~Base(); void put(bool flag); };
        struct Derived : Base { using Base::put; void put(float number); };";
    assert_snapshot!(bind(header, "").summary(&["Derived.put"]));
}

#[test]
fn fields_are_live_and_const_ones_read_only() {
    let header = "struct Part { Part(); int size; private: int hidden; };
        struct Whole { ~Whole(); Part part; const int id = 1; unsigned flag : 1; };";
    assert_snapshot!(bind(header, "").summary(&["Whole.part", "Whole.id"]));
}

#[test]
fn statics_stand_in_the_class_table() {
    let header = "struct Pool { ~Pool(); static int count(); static constexpr int limit = 8; static float load; };";
    assert_snapshot!(bind(header, "").summary(&["Pool.count", "Pool.load"]));
}

#[test]
fn operators_become_metamethods() {
    let header = "class Money { long cents; public: Money operator-() const; int operator()(int share) const; };
        Money operator+(Money left, Money right);
        Money operator*(float factor, Money money);
        Money& operator+=(Money& left, Money right);
        bool operator==(Money left, Money right);
        bool operator>(Money left, Money right);
        bool operator<(Money left, Money right);";
    let bindings = bind(header, "");
    assert_snapshot!(bindings.summary(&["Money.__mul"]) + &bindings.coverage("bound") + &bindings.coverage("excluded"));
}

#[test]
fn an_index_needs_a_rule_that_bounds_it() {
    let header = "struct Row { ~Row(); float& operator[](unsigned index); unsigned size() const; };
        struct Unbounded { ~Unbounded(); float operator[](unsigned index) const; };";
    assert_snapshot!(bind(header, "demo::Row::operator[]: {count: self.size()}").summary(&["Row"]));
}

#[test]
fn an_alias_names_a_template_instance() {
    let header = "template <class T> class Box { T item; public: T get() const; };
        template <class T> Box<T> operator+(Box<T> left, T right);
        template <class T> struct Unused {};
        using IntBox = Box<int>;
        using FloatBox = Box<float>;
        using Counter = IntBox;";
    assert_snapshot!(bind(header, "").summary(&["FloatBox.get"]));
}

#[test]
fn implicit_constructors_convert_arguments() {
    let header = "class Length { float metres; public: Length(float metres); explicit Length(bool isLong); };
        void stretch(Length by);
        void measure(Length& into);";
    assert_snapshot!(bind(header, "").summary(&[]));
}

#[test]
fn components_pass_as_separate_numbers() {
    let header = "struct Size { float w; float h; };
        void setSize(Size size);
        Size getSize();";
    assert_snapshot!(bind(header, "demo::Size: {components: true}").summary(&["setSize", "getSizeWH"]));
}

#[test]
fn what_an_object_points_at_is_kept_alive() {
    let header = "struct Skin { ~Skin(); };
        class Actor {
            const Skin* skin;
        public:
            explicit Actor(const Skin& skin);
            void setSkin(const Skin& skin);
            void copyColours(const Skin& from);
            void undress();
        };";
    let rules = "demo::Actor::{Actor,setSkin}(skin): {retains: {skin: skin}}
        demo::Actor::copyColours: {borrows: from}
        demo::Actor::undress: {releases: skin}";
    assert_snapshot!(bind(header, rules).bodies(&["Actor.new", "Actor.setSkin", "Actor.copyColours", "Actor.undress"]));
}

#[test]
fn padding_between_bit_fields_is_not_reported() {
    let bindings = bind("struct Flags { unsigned low : 3; unsigned : 2; unsigned high : 3; };", "");
    assert_eq!(bindings.coverage("skipped"), "");
    assert!(bindings.coverage("bound").contains("demo.Flags.high"));
}

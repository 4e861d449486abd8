//! Random edits, switches, damage and commands. Each command that succeeds must leave what a new workspace makes.
//!
//! LUASF_TEST_SEEDS names the sequences, as in `3,4,5`, and LUASF_TEST_STEPS sets their length.

use std::collections::HashMap;
use std::path::Path;

use fs_err as fs;
use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};

use super::{linker_flags, rules, write_compiler, write_old};
use crate::support::tiny::Tiny;
use crate::support::{Contents, Outcome, contents, files_under, remove, write};

/// The second configuration has the first one's compiler flags, so ccache serves it. Only its link flags differ.
const CONFIGS: [&str; 2] = ["Release", "MinSizeRel"];
const SECOND_CONFIG: [&str; 3] = [
    "-DCMAKE_C_FLAGS_MINSIZEREL=-DNDEBUG",
    "-DCMAKE_CXX_FLAGS_MINSIZEREL=-DNDEBUG",
    "-DCMAKE_EXE_LINKER_FLAGS_MINSIZEREL=-s",
];
const STRAYS: [&str; 8] = [
    "runtime/LuaSF/src/.#stray.cpp",
    "runtime/LuaGlue/include/stray.hpp~",
    "output/build/upstream/generated/LuaSF/src/._stray.cpp",
    "output/build/upstream/generated/LuaSF/src/stray.cpp",
    "output/build/upstream/generated/LuaSF/include/stray.hpp",
    "../sfml/include/SFML/._stray.hpp",
    "output/LuaSF/notes.txt",
    "output/result/embedded/notes.txt",
];

/// Every input that a result may depend on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
struct Inputs {
    rules: bool,
    source: bool,
    header: bool,
    compiler: bool,
    toolchain: bool,
    prefix: bool,
    target: bool,
    fork: bool,
    config: bool,
    argument: bool,
}

impl Inputs {
    fn variant(self) -> &'static str {
        if self.fork { "ME" } else { "upstream" }
    }

    fn target(self) -> &'static str {
        if self.target { "other" } else { "host" }
    }

    fn config(self) -> &'static str {
        CONFIGS[usize::from(self.config)]
    }

    fn folder(self) -> String {
        format!("output/build/{}/{}-{}", self.variant(), self.target(), self.config())
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Verb {
    Init,
    Generate,
    Build,
    Collect,
    Pack,
    PackSource,
    Run,
}

struct Model {
    tiny: Tiny,
    inputs: Inputs,
    /// Whether each build folder was last given the extra CMake argument.
    arguments: HashMap<String, bool>,
    clean: HashMap<Inputs, Contents>,
    compared: u32,
}

impl Model {
    /// Writes the files in and beside `workspace` that `inputs` describes, all with an old date.
    fn write_inputs(&self, workspace: &Path) {
        let (inputs, tiny) = (self.inputs, &self.tiny);
        let extras = format!(
            "namespace sf {{ inline int scale(int value) {{ return {} * value; }} }}",
            2 + u8::from(inputs.header)
        );
        let toolchain =
            "set(CMAKE_C_COMPILER ${CMAKE_CURRENT_LIST_DIR}/compiler)\ninclude(${CMAKE_CURRENT_LIST_DIR}/flags.cmake)";
        for (path, text) in [
            (workspace.join("variants/SFML.yaml"), rules(inputs.rules)),
            (workspace.join("runtime/runner/Mark.cpp"), format!("int mark = {};", u8::from(inputs.source))),
            (workspace.join("toolchains/other.yaml"), "cmake: { CMAKE_SHARED_LINKER_FLAGS_RELEASE: -s }".to_owned()),
            (tiny.outside("sfml/include/SFML/Extras.hpp"), extras),
            (tiny.outside("flags.cmake"), linker_flags(inputs.toolchain.into())),
            (tiny.outside("toolchain.cmake"), toolchain.to_owned()),
        ] {
            write_old(&path, text);
        }
        write_compiler(&tiny.outside("compiler"), inputs.compiler.into());
    }

    fn run(&self, workspace: &Path, verb: Verb, inputs: Inputs) -> Outcome {
        let (variant, config, target) = (inputs.variant(), inputs.config(), inputs.target());
        let words = match verb {
            Verb::Init => {
                let prefix = if inputs.prefix { " --sfml-prefix ../sfml" } else { "" };
                format!("init {variant} --reset --target {target} --toolchain-file ../toolchain.cmake{prefix}")
            }
            Verb::Generate => format!("generate {variant}"),
            Verb::Build => {
                let argument = if inputs.argument { " -DCMAKE_EXE_LINKER_FLAGS=-Wl,-z,now" } else { "" };
                format!("build {config} {variant} -- {}{argument}", SECOND_CONFIG.join(" "))
            }
            Verb::Collect => format!("collect {config}"),
            Verb::Pack => "pack --replace".to_owned(),
            Verb::PackSource => "pack --source-only".to_owned(),
            Verb::Run => format!("run --config {config} ../script.lua"),
        };
        self.tiny.command(&Vec::from_iter(words.split(' '))).current_dir(workspace).output().unwrap().into()
    }

    /// The contents of a fresh workspace after `luasf all`, plus the script's output under the name `run`.
    fn clean_run(&mut self, inputs: Inputs) -> &Contents {
        if !self.clean.contains_key(&inputs) {
            let clean = self.tiny.outside("clean");
            let own = files_under(&self.tiny.path("runtime")).into_iter().map(|file| Path::new("runtime").join(file));
            for file in own.chain(["versions.conf".into()]).filter(|file| !file.to_str().unwrap().contains("stray")) {
                write(&clean.join(&file), fs::read(self.tiny.workspace.join(&file)).unwrap());
            }
            self.write_inputs(&clean);
            let verbs = [Verb::Init, Verb::Build, Verb::Collect, Verb::Pack, Verb::Run];
            let [.., printed] = verbs.map(|verb| self.run(&clean, verb, inputs).succeeds().stdout);
            let mut all = results(&clean, &["output/LuaSF", "output/LuaGlue", "output/result", "output/packages"]);
            all.extend(results(&clean, &[&format!("{}/bin", inputs.folder())]));
            all.insert("run".into(), printed.into_bytes());
            assert!(!format!("{:?}", all.keys()).contains("stray"));
            self.clean.insert(inputs, all);
            remove(&clean);
        }
        &self.clean[&inputs]
    }

    /// Returns whether the command succeeded.
    fn command(&mut self, verb: Verb) -> bool {
        let (workspace, mut inputs) = (self.tiny.workspace.clone(), self.inputs);
        let outcome = self.run(&workspace, verb, inputs);
        println!(
            "{verb:?} exits {:?} {}",
            outcome.code,
            outcome.stderr.lines().find(|it| it.starts_with("error")).unwrap_or("")
        );
        if outcome.code != Some(0) {
            assert!(![Verb::Init, Verb::Generate, Verb::Build].contains(&verb), "{}", outcome.stderr);
            outcome.fails().says("hint: run `luasf ");
            return false;
        }
        if verb == Verb::Init {
            return true;
        }
        // A command without a variant or configuration uses the variant last generated and the configuration last
        // collected.
        inputs.fork = self.tiny.read("output/LuaSF/origin.json").contains("\"ME\"");
        if verb == Verb::Pack {
            inputs.config = self.tiny.read("output/result/embedded/build-info.json").contains(CONFIGS[1]);
        }
        if verb == Verb::Build {
            self.arguments.insert(inputs.folder(), inputs.argument);
        }
        inputs.argument = self.arguments.get(&inputs.folder()) == Some(&true);

        let bin = format!("{}/bin", inputs.folder());
        let places = match verb {
            Verb::Generate => vec!["output/LuaSF", "output/LuaGlue"],
            Verb::Build => vec!["output/LuaSF", "output/LuaGlue", &bin],
            Verb::Collect => vec!["output/result"],
            Verb::Pack | Verb::PackSource => outcome.stdout.lines().collect(),
            Verb::Init | Verb::Run => vec!["run"],
        };
        let mut found = results(&workspace, &places);
        found.extend((verb == Verb::Run).then(|| ("run".into(), outcome.stdout.clone().into_bytes())));
        let clean = self.clean_run(inputs);
        let expected = clean.keys().filter(|name| places.iter().any(|place| name.starts_with(place)));
        let different =
            Vec::from_iter(expected.chain(found.keys()).filter(|name| found.get(*name) != clean.get(*name)));
        assert!(!found.is_empty() && different.is_empty(), "{verb:?} with {inputs:?} left {different:#?}");
        self.compared += 1;
        true
    }

    fn flip(&mut self, random: &mut TestRng) {
        let Inputs { rules, source, header, compiler, toolchain, prefix, target, fork, config, argument } =
            &mut self.inputs;
        let index = random.random_range(0..10);
        *[rules, source, header, compiler, toolchain, argument, config, prefix, target, fork][index] ^= true;
        println!("{:?}", self.inputs);
        self.write_inputs(&self.tiny.workspace);
        // The last three inputs are choices, which the workspace learns from `init`.
        if index >= 7 {
            self.command(Verb::Init);
        }
    }

    /// Deletes a file, or changes one of its bytes and keeps its date. Manifests are spared: without one, `luasf` must
    /// treat its files as the user's.
    fn damage(&self, random: &mut TestRng) {
        let (build, variant) = (self.inputs.folder(), format!("output/build/{}", self.inputs.variant()));
        let folders = [&format!("{build}/bin"), &build, &variant, "output/LuaSF", "output/result", ".luasf"];
        let folder = self.tiny.path(folders[random.random_range(0..folders.len())]);
        let mut files = files_under(&folder);
        files.retain(|file| !file.ends_with("manifest.txt") && !file.ends_with("choices.json"));
        let Some(file) = files.get(random.random_range(0..=files.len())).map(|file| folder.join(file)) else { return };
        println!("damage {}", file.display());
        let mut bytes = fs::read(&file).unwrap_or_default();
        if bytes.is_empty() || file.is_symlink() || random.random_bool(0.3) {
            return fs::remove_file(file).unwrap();
        }
        let (time, middle) = (file.metadata().unwrap().modified().unwrap(), bytes.len() / 2);
        bytes[middle] ^= 1;
        write(&file, bytes);
        std::fs::File::open(&file).unwrap().set_modified(time).unwrap();
    }

    fn step(&mut self, random: &mut TestRng) {
        use Verb::*;
        match random.random_range(0..20) {
            0..5 => self.flip(random),
            5..8 => self.damage(random),
            8 => self.tiny.write(STRAYS[random.random_range(0..STRAYS.len())], b"\xff"),
            9..12 => self.ship(),
            _ => {
                _ = self.command(
                    [Generate, Build, Collect, Collect, Pack, Pack, PackSource, Run][random.random_range(0..8)],
                )
            }
        }
    }

    /// Builds, collects and packs, which must succeed whatever happened before.
    fn ship(&mut self) {
        assert!([Verb::Build, Verb::Collect, Verb::Pack].into_iter().all(|verb| self.command(verb)));
    }
}

/// The files at `places`, without the user's own.
fn results(workspace: &Path, places: &[&str]) -> Contents {
    let under = |place: &&str| {
        let files = contents(&workspace.join(place)).into_iter().filter(|(name, _)| !name.ends_with("notes.txt"));
        Vec::from_iter(files.map(|(name, bytes)| (Path::new(place).join(name).components().collect(), bytes)))
    };
    places.iter().flat_map(under).collect()
}

#[test]
fn every_command_that_succeeds_leaves_what_a_new_workspace_makes() {
    let steps: u32 = std::env::var("LUASF_TEST_STEPS").map_or(12, |count| count.parse().unwrap());
    for seed in std::env::var("LUASF_TEST_SEEDS").unwrap_or("1,2".to_owned()).split(',') {
        let mut random = TestRng::from_seed(RngAlgorithm::ChaCha, &[seed.parse().unwrap(); 32]);
        let mut model = Model {
            tiny: Tiny::new(),
            inputs: Inputs::default(),
            arguments: HashMap::new(),
            clean: HashMap::new(),
            compared: 0,
        };
        write(
            &model.tiny.outside("script.lua"),
            "print(sf.onlyForks ~= nil, sf.scale and not sf.onlyForks and sf.scale(4))",
        );
        model.write_inputs(&model.tiny.workspace);
        model.command(Verb::Init);
        model.ship();
        (0..steps).for_each(|_| model.step(&mut random));
        model.ship();
        println!("seed {seed}: {steps} steps, {} results compared", model.compared);
    }
}

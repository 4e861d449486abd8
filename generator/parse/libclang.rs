//! A safe wrapper for the parts of libclang that the parser uses. It holds all of the generator's unsafe code.
//!
//! The calls are sound because cursors and types borrow the `Unit` that they came from, and libclang stays loaded on
//! the thread that created that `Unit`.

use std::env;
use std::ffi::{CStr, CString, c_void};
use std::marker::PhantomData;
use std::path::{Path, PathBuf};
use std::ptr::null_mut;
use std::sync::Mutex;

use anyhow::{Context, Result, anyhow, ensure};
use clang_sys::*;

/// Loads libclang on this thread, and returns its path.
pub fn load() -> Result<PathBuf> {
    if !clang_sys::is_loaded() {
        find_and_load()
            .map_err(|cause| anyhow!(cause))
            .context("cannot load libclang; install LLVM 16 or later, or set LIBCLANG_PATH to its folder")?;
    }
    let path = clang_sys::get_library().context("libclang is not loaded")?.path().to_owned();
    ensure!(
        clang_CXXMethod_isDeleted::is_loaded(),
        "{} is older than libclang 16; install a later one, or set LIBCLANG_PATH to its folder",
        path.display()
    );
    Ok(path)
}

/// Loads libclang. On Windows, clang-sys searches all of Visual Studio unless LIBCLANG_PATH is set, and accepts a
/// location in no other way. So the variable is set to LLVM's default installation during the search.
fn find_and_load() -> Result<(), String> {
    const VARIABLE: &str = "LIBCLANG_PATH";
    static SEARCH: Mutex<()> = Mutex::new(());
    let _alone = SEARCH.lock();
    let installed = env::var_os("ProgramFiles").map(|programs| Path::new(&programs).join(r"LLVM\bin\libclang.dll"));
    let Some(library) = installed.filter(|file| cfg!(windows) && env::var_os(VARIABLE).is_none() && file.is_file())
    else {
        return clang_sys::load();
    };
    // SAFETY: this runs only on Windows, where changing the environment is thread-safe.
    unsafe { env::set_var(VARIABLE, library) };
    let loaded = clang_sys::load();
    unsafe { env::remove_var(VARIABLE) };
    loaded
}

pub fn version() -> String {
    text(unsafe { clang_getClangVersion() })
}

fn text(string: CXString) -> String {
    unsafe {
        let characters = clang_getCString(string);
        let copy =
            if characters.is_null() { String::new() } else { CStr::from_ptr(characters).to_string_lossy().into() };
        clang_disposeString(string);
        copy
    }
}

fn file_and_line(location: CXSourceLocation) -> (String, u32) {
    let (mut file, mut line) = (null_mut(), 0);
    unsafe { clang_getExpansionLocation(location, &mut file, &mut line, null_mut(), null_mut()) };
    (text(unsafe { clang_getFileName(file) }), line)
}

/// An error or a warning from clang.
pub struct Diagnostic {
    pub file: String,
    pub line: u32,
    pub text: String,
    pub is_error: bool,
    /// The file and line of each attached note, such as the place where a template was instantiated.
    pub notes: Vec<(String, u32)>,
}

/// A file that the parse read.
pub struct Inclusion {
    pub file: PathBuf,
    /// Whether the main source file includes this file directly.
    pub is_direct: bool,
    pub is_system: bool,
    /// The file and line of the `#include` directive.
    pub from: (String, u32),
}

/// A parsed translation unit.
pub struct Unit {
    index: CXIndex,
    unit: CXTranslationUnit,
}

impl Unit {
    /// Parses the in-memory `source` under the file name `name`.
    pub fn parse(name: &str, source: &str, arguments: &[String], flags: CXTranslationUnit_Flags) -> Result<Unit> {
        let (name, contents) = (CString::new(name)?, CString::new(source)?);
        let arguments = arguments.iter().map(|argument| CString::new(&**argument)).collect::<Result<Vec<_>, _>>()?;
        let pointers: Vec<_> = arguments.iter().map(|argument| argument.as_ptr()).collect();
        let mut file =
            CXUnsavedFile { Filename: name.as_ptr(), Contents: contents.as_ptr(), Length: source.len() as _ };
        let mut parsed = Unit { index: unsafe { clang_createIndex(0, 0) }, unit: null_mut() };
        let code = unsafe {
            clang_parseTranslationUnit2(
                parsed.index,
                name.as_ptr(),
                pointers.as_ptr(),
                pointers.len() as _,
                &mut file,
                1,
                flags,
                &mut parsed.unit,
            )
        };
        ensure!(
            code == CXError_Success,
            "libclang could not start to parse (code {code}); check the compiler arguments"
        );
        Ok(parsed)
    }

    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        let place = |diagnostic| unsafe {
            let (mut file, mut line) = (CXString::default(), 0);
            clang_getPresumedLocation(clang_getDiagnosticLocation(diagnostic), &mut file, &mut line, null_mut());
            (text(file), line)
        };
        let describe = |position| unsafe {
            let diagnostic = clang_getDiagnostic(self.unit, position);
            let (notes, (file, line)) = (clang_getChildDiagnostics(diagnostic), place(diagnostic));
            let notes = (0..clang_getNumDiagnosticsInSet(notes)).map(|it| place(clang_getDiagnosticInSet(notes, it)));
            let is_error = clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error;
            let text = text(clang_getDiagnosticSpelling(diagnostic));
            let described = Diagnostic { file, line, text, is_error, notes: notes.collect() };
            clang_disposeDiagnostic(diagnostic);
            described
        };
        (0..unsafe { clang_getNumDiagnostics(self.unit) }).map(describe).collect()
    }

    pub fn inclusions(&self) -> Vec<Inclusion> {
        type Found = Vec<(CXFile, CXSourceLocation, u32)>;
        extern "C" fn visit(file: CXFile, stack: *mut CXSourceLocation, depth: u32, found: CXClientData) {
            if depth > 0 {
                unsafe { (*found.cast::<Found>()).push((file, *stack, depth)) };
            }
        }
        let mut found = Found::new();
        unsafe { clang_getInclusions(self.unit, visit, (&raw mut found).cast()) };
        let describe = |(file, from, depth)| unsafe {
            Inclusion {
                file: text(clang_getFileName(file)).into(),
                is_direct: depth == 1,
                is_system: clang_Location_isInSystemHeader(clang_getLocationForOffset(self.unit, file, 0)) != 0,
                from: file_and_line(from),
            }
        };
        found.into_iter().map(describe).collect()
    }

    /// The handle of a file that the parse read.
    fn file(&self, path: &Path) -> CXFile {
        let name = CString::new(path.as_os_str().as_encoded_bytes()).unwrap_or_default();
        unsafe { clang_getFile(self.unit, name.as_ptr()) }
    }

    pub fn is_system_header(&self, path: &Path) -> bool {
        unsafe { clang_Location_isInSystemHeader(clang_getLocationForOffset(self.unit, self.file(path), 0)) != 0 }
    }

    /// A file's tokens before preprocessing, without comments and literals.
    pub fn tokens(&self, path: &Path) -> Vec<String> {
        let (file, mut size, mut tokens, mut count) = (self.file(path), 0, null_mut(), 0);
        unsafe {
            clang_getFileContents(self.unit, file, &mut size);
            let [start, end] = [0, size as _].map(|offset| clang_getLocationForOffset(self.unit, file, offset));
            clang_tokenize(self.unit, clang_getRange(start, end), &mut tokens, &mut count);
            let all = (0..count as usize).map(|index| *tokens.add(index));
            let words = all.filter(|token| !matches!(clang_getTokenKind(*token), CXToken_Comment | CXToken_Literal));
            let words = words.map(|token| text(clang_getTokenSpelling(self.unit, token))).collect();
            clang_disposeTokens(self.unit, tokens, count);
            words
        }
    }

    pub fn root(&self) -> Cursor<'_> {
        Cursor(unsafe { clang_getTranslationUnitCursor(self.unit) }, PhantomData)
    }
}

impl Drop for Unit {
    fn drop(&mut self) {
        unsafe {
            clang_disposeTranslationUnit(self.unit);
            clang_disposeIndex(self.index);
        }
    }
}

#[derive(Clone, Copy)]
pub struct Cursor<'unit>(CXCursor, PhantomData<&'unit Unit>);

#[derive(Clone, Copy)]
pub struct ClangType<'unit>(CXType, PhantomData<&'unit Unit>);

/// Declares methods that each pass `self` to one libclang function and convert the result.
macro_rules! queries {
    ($result:ty, $convert:expr; $($name:ident = $function:ident),+ $(,)?) => {
        $(pub fn $name(self) -> $result { $convert(unsafe { $function(self.0) }) })+
    };
}

impl<'unit> Cursor<'unit> {
    queries!(bool, |answer| answer != 0;
        is_definition = clang_isCursorDefinition,
        is_invalid = clang_isInvalidDeclaration,
        is_anonymous = clang_Cursor_isAnonymous,
        is_anonymous_record = clang_Cursor_isAnonymousRecordDecl,
        is_inline_namespace = clang_Cursor_isInlineNamespace,
        is_abstract = clang_CXXRecord_isAbstract,
        is_scoped = clang_EnumDecl_isScoped,
        is_inline = clang_Cursor_isFunctionInlined,
        is_bit_field = clang_Cursor_isBitField,
        is_const = clang_CXXMethod_isConst,
        is_static = clang_CXXMethod_isStatic,
        is_virtual = clang_CXXMethod_isVirtual,
        is_pure = clang_CXXMethod_isPureVirtual,
        is_defaulted = clang_CXXMethod_isDefaulted,
        is_virtual_base = clang_isVirtualBase,
        is_variadic = clang_Cursor_isVariadic,
        is_copy_constructor = clang_CXXConstructor_isCopyConstructor,
        is_move_constructor = clang_CXXConstructor_isMoveConstructor,
        is_converting_constructor = clang_CXXConstructor_isConvertingConstructor);
    queries!(String, text;
        name = clang_getCursorSpelling, comment = clang_Cursor_getRawCommentText, usr = clang_getCursorUSR,
        mangled_name = clang_Cursor_getMangling);
    queries!(i32, |code| code;
        kind = clang_getCursorKind,
        linkage = clang_getCursorLinkage,
        bit_width = clang_getFieldDeclBitWidth,
        exception_specification = clang_getCursorExceptionSpecificationType,
        template_kind = clang_getTemplateCursorKind,
        access = clang_getCXXAccessSpecifier,
        availability = clang_getCursorAvailability);
    queries!(i64, |value| value; enumerator_value = clang_getEnumConstantDeclValue);
    queries!(u64, |value| value; unsigned_enumerator_value = clang_getEnumConstantDeclUnsignedValue);
    queries!(Self, |cursor| Cursor(cursor, PhantomData);
        referenced = clang_getCursorReferenced,
        definition = clang_getCursorDefinition,
        lexical_parent = clang_getCursorLexicalParent,
        parent = clang_getCursorSemanticParent, template = clang_getSpecializedCursorTemplate);
    queries!(ClangType<'unit>, |ty| ClangType(ty, PhantomData);
        ty = clang_getCursorType,
        result_type = clang_getCursorResultType,
        enum_integer_type = clang_getEnumDeclIntegerType,
        aliased_type = clang_getTypedefDeclUnderlyingType);

    pub fn is_valid(self) -> bool {
        unsafe { clang_isDeclaration(self.kind()) != 0 }
    }

    /// The value of an integer template argument, both as signed and as unsigned.
    pub fn template_argument_value(self, position: usize) -> (i64, u64) {
        let signed = unsafe { clang_Cursor_getTemplateArgumentValue(self.0, position as _) };
        (signed, unsafe { clang_Cursor_getTemplateArgumentUnsignedValue(self.0, position as _) })
    }

    pub fn is_template_parameter(self) -> bool {
        matches!(
            self.kind(),
            CXCursor_TemplateTypeParameter | CXCursor_NonTypeTemplateParameter | CXCursor_TemplateTemplateParameter
        )
    }

    /// Whether outside code cannot use this member's qualified name, because it is not public or its class is a
    /// template.
    pub fn is_hidden_member(self) -> bool {
        let in_template = self.parent().kind() == CXCursor_ClassTemplate || self.parent().template().is_valid();
        in_template || matches!(self.access(), CX_CXXPrivate | CX_CXXProtected)
    }

    pub fn is_expression(self) -> bool {
        unsafe { clang_isExpression(self.kind()) != 0 }
    }

    pub fn is_final(self) -> bool {
        self.children().iter().any(|child| child.kind() == CXCursor_CXXFinalAttr)
    }

    pub fn is_in_system_header(self) -> bool {
        unsafe { clang_Location_isInSystemHeader(clang_getCursorLocation(self.0)) != 0 }
    }

    pub fn file_and_line(self) -> (String, u32) {
        file_and_line(unsafe { clang_getCursorLocation(self.0) })
    }

    /// The path of the file that this `#include` directive resolves to.
    pub fn included_file(self) -> String {
        text(unsafe { clang_getFileName(clang_getIncludedFile(self.0)) })
    }

    pub fn children(self) -> Vec<Self> {
        let mut children = self.children_and_directives();
        children.retain(|child| unsafe { clang_isPreprocessing(child.kind()) == 0 });
        children
    }

    /// The children, including macros and `#include` directives if the unit has a preprocessing record.
    pub fn children_and_directives(self) -> Vec<Self> {
        extern "C" fn visit(child: CXCursor, _: CXCursor, children: *mut c_void) -> CXChildVisitResult {
            unsafe { (*children.cast::<Vec<CXCursor>>()).push(child) };
            CXChildVisit_Continue
        }
        let mut children = Vec::<CXCursor>::new();
        unsafe { clang_visitChildren(self.0, visit, (&raw mut children).cast()) };
        children.into_iter().map(|child| Cursor(child, PhantomData)).collect()
    }

    pub fn deprecation_message(self) -> String {
        let mut message = CXString::default();
        unsafe {
            clang_getCursorPlatformAvailability(self.0, null_mut(), &mut message, null_mut(), null_mut(), null_mut(), 0)
        };
        text(message)
    }

    /// The declaration as clang prints it.
    pub fn printed(self) -> String {
        text(unsafe { clang_getCursorPrettyPrinted(self.0, null_mut()) })
    }

    /// The text of the string literal that initializes a variable.
    pub fn string_value(self) -> Option<String> {
        unsafe {
            let result = clang_Cursor_Evaluate(self.0);
            let is_string = !result.is_null() && clang_EvalResult_getKind(result) == CXEval_StrLiteral;
            let value = is_string.then(|| CStr::from_ptr(clang_EvalResult_getAsStr(result)).to_string_lossy().into());
            clang_EvalResult_dispose(result);
            value
        }
    }
}

impl<'unit> ClangType<'unit> {
    queries!(bool, |answer| answer != 0; is_const = clang_isConstQualifiedType, is_volatile = clang_isVolatileQualifiedType);
    queries!(String, text; spelling = clang_getTypeSpelling);
    queries!(i64, |value| value; array_size = clang_getArraySize);
    queries!(i32, |code| code; reference_qualifier = clang_Type_getCXXRefQualifier);
    queries!(Cursor<'unit>, |cursor| Cursor(cursor, PhantomData); declaration = clang_getTypeDeclaration);
    queries!(Self, |ty| ClangType(ty, PhantomData);
        canonical = clang_getCanonicalType,
        unqualified = clang_getUnqualifiedType,
        pointee = clang_getPointeeType,
        element = clang_getArrayElementType,
        named = clang_Type_getNamedType,
        class = clang_Type_getClassType,
        result = clang_getResultType);

    pub fn kind(self) -> CXTypeKind {
        self.0.kind
    }

    pub fn is(self, other: Self) -> bool {
        unsafe { clang_equalTypes(self.0, other.0) != 0 }
    }

    pub fn parameters(self) -> Vec<Self> {
        let count = unsafe { clang_getNumArgTypes(self.0) }.max(0) as u32;
        (0..count).map(|position| ClangType(unsafe { clang_getArgType(self.0, position) }, PhantomData)).collect()
    }

    /// The template arguments. A non-type argument has the kind `CXType_Invalid`.
    pub fn template_arguments(self) -> Vec<Self> {
        let count = unsafe { clang_Type_getNumTemplateArguments(self.0) }.max(0) as u32;
        let argument = |position| unsafe { clang_Type_getTemplateArgumentAsType(self.0, position) };
        (0..count).map(|position| ClangType(argument(position), PhantomData)).collect()
    }
}

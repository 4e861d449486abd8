// Stands for the Linux program of the name that it is copied to, such as git.exe for git.
//
// Wine can start a Linux program, but can neither wait for it nor give it a pipe. So the arguments, the three streams
// and the exit status travel through files, which bridge.sh serves. WINE_BRIDGE_SCRIPT is that script's Linux path.
#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <stdlib.h>
#include <windows.h>

static char folder[MAX_PATH];

static FILE* open_file(const char* name, const char* mode) {
    char path[2 * MAX_PATH];
    snprintf(path, sizeof path, "%s\\%s", folder, name);
    return fopen(path, mode);
}

static void copy(FILE* from, FILE* to) {
    char buffer[1 << 16];
    _setmode(_fileno(from), _O_BINARY);
    _setmode(_fileno(to), _O_BINARY);
    for (size_t count; (count = fread(buffer, 1, sizeof buffer, from)) > 0;) fwrite(buffer, 1, count, to);
    fflush(to);
}

static void put_word(const wchar_t* word, FILE* words) {
    static char text[1 << 17];
    fwrite(text, 1, (size_t)WideCharToMultiByte(CP_UTF8, 0, word, -1, text, sizeof text, NULL, NULL), words);
}

int wmain(int count, wchar_t** arguments) {
    snprintf(folder, sizeof folder, "%s\\bridge-%lu-%llu", getenv("TMP"), GetCurrentProcessId(), GetTickCount64());
    if (!CreateDirectoryA(folder, NULL)) return 126;

    FILE* words = open_file("words", "wb");
    for (int index = 0; index < count; ++index) put_word(arguments[index], words);
    fclose(words);
    FILE* input = open_file("input", "wb");
    if (GetFileType(GetStdHandle(STD_INPUT_HANDLE)) == FILE_TYPE_PIPE) copy(stdin, input);
    fclose(input);

    char command[4 * MAX_PATH];
    snprintf(command, sizeof command, "bash \"%s\" \"%s\"", getenv("WINE_BRIDGE_SCRIPT"), folder);
    STARTUPINFOA startup = {.cb = sizeof startup};
    PROCESS_INFORMATION process;
    if (!CreateProcessA("Z:\\bin\\bash", command, NULL, NULL, FALSE, 0, NULL, NULL, &startup, &process)) return 126;

    FILE* ended;
    for (ULONGLONG deadline = GetTickCount64() + 120000; !(ended = open_file("status", "r")); Sleep(25)) {
        if (GetTickCount64() > deadline) return 126;
    }
    int status;
    if (fscanf(ended, "%d", &status) != 1) return 126;
    copy(open_file("output", "rb"), stdout);
    copy(open_file("errors", "rb"), stderr);
    return status;
}

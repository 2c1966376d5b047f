/* A Windows program that runs the Linux program named PROGRAM, through linux_program.sh.
 *
 * Wine can start a Linux program, but gives it neither its pipes nor its environment. So the
 * streams go through files on drive C:, and git's variables go as arguments of `env`.
 */

#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <stdlib.h>
#include <windows.h>

enum { MOST_WORDS = 4096 };

static char *utf8(const wchar_t *text)
{
    int size = WideCharToMultiByte(CP_UTF8, 0, text, -1, NULL, 0, NULL, NULL);
    char *bytes = malloc(size);
    WideCharToMultiByte(CP_UTF8, 0, text, -1, bytes, size, NULL, NULL);
    return bytes;
}

static FILE *open_stream(const char *stem, const char *suffix, const char *mode)
{
    char path[MAX_PATH];
    snprintf(path, sizeof path, "%s.%s", stem, suffix);
    return fopen(path, mode);
}

static void copy_and_close(FILE *from, FILE *to)
{
    char buffer[BUFSIZ];
    _setmode(_fileno(from), _O_BINARY);
    _setmode(_fileno(to), _O_BINARY);
    for (size_t size; (size = fread(buffer, 1, sizeof buffer, from));)
        fwrite(buffer, 1, size, to);
    fclose(from);
    fclose(to);
}

int wmain(int count, wchar_t **arguments, wchar_t **environment)
{
    char stem[MAX_PATH];
    snprintf(stem, sizeof stem, "C:/streams/%lu", GetCurrentProcessId());
    copy_and_close(stdin, open_stream(stem, "in", "wb"));

    char *words[MOST_WORDS] = {"bash", utf8(_wgetenv(L"LINUX_PROGRAM_SH")), stem, "env"};
    char **next = words + 4;
    for (; *environment; environment++)
        if (!wcsncmp(*environment, L"GIT_", 4))
            *next++ = utf8(*environment);
    *next++ = PROGRAM;
    for (int index = 1; index < count; index++)
        *next++ = utf8(arguments[index]);

    int (*spawn)(char **, BOOL wait) =
        (void *)GetProcAddress(GetModuleHandleA("ntdll"), "__wine_unix_spawnvp");
    int status = spawn(words, TRUE);
    copy_and_close(open_stream(stem, "out", "rb"), stdout);
    copy_and_close(open_stream(stem, "error", "rb"), stderr);
    return status;
}

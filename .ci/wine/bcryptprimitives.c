/* Libraries in Rust, such as watchfiles, ask this DLL for random bytes. Wine 8 lacks it. */

#include <windows.h>

#include <ntsecapi.h>

__declspec(dllexport) BOOL ProcessPrng(BYTE *buffer, SIZE_T length)
{
    return RtlGenRandom(buffer, length);
}

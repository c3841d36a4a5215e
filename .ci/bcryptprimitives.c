/* The one function of this DLL that Rust needs, on top of an older one that Wine has. */
int SystemFunction036(void *buffer, unsigned long length);

int ProcessPrng(void *buffer, unsigned long long length) { return SystemFunction036(buffer, length) & 0xff; }

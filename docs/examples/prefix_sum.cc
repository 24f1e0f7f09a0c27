// One template as an operator for each of three types.
#include <abba.h>
#include <complex>
#include <numeric>

template <class T> static void prefix_sum(const T *x, T *y, size_t n) {
    T total{};
    for (size_t i = 0; i < n; i++)
        y[i] = total += x[i];
}

#define ARGUMENTS(T) ABBA_SIZE(n), ABBA_IN(T, x, n), ABBA_OUT(T, y, n)

template <class T> static void model(abba_call *call) {
    ABBA_NAMES(ARGUMENTS(T));
    std::partial_sum(x, x + n, y);
}

#define PREFIX_SUM(name, T)                                                                 \
    ABBA_KERNEL(name, (ARGUMENTS(T)), .agreement = 1e-5, .model = model<T>, .items = "n") { \
        prefix_sum(x, y, n);                                                                \
    }

PREFIX_SUM(prefix_sum_f32, float)
PREFIX_SUM(prefix_sum_u64, uint64_t)
PREFIX_SUM(prefix_sum_c128, std::complex<double>)
ABBA_MODULE();

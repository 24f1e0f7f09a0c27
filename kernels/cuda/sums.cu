#include "cuda/sums.cuh"

#include "cuda/quad.cuh"

namespace {

constexpr int WARPS = BLOCK_THREADS / WARP;
constexpr int IN_FLIGHT = 4; /* 16-byte loads that a thread starts before it needs the first */
constexpr int ACROSS_ROWS = 4 * WARP;

/* How many parts to split each of `sums` into, for about eight blocks on a multiprocessor. */
int64_t part_count(int64_t sums, int64_t length, int64_t shortest_part) {
    return greatest(1, least(8 * gpu_limits.multiprocessors / sums, length / shortest_part));
}

int64_t down_parts(Matrix matrix) {
    return part_count(matrix.cols, matrix.rows, 4 * IN_FLIGHT * BLOCK_THREADS);
}

int64_t across_parts(Matrix matrix) {
    return part_count(ceil_div(matrix.rows, ACROSS_ROWS), matrix.cols, 2 * IN_FLIGHT * WARPS);
}

__device__ float add_lanes(Quad quad) {
    return (quad.lane[0] + quad.lane[1]) + (quad.lane[2] + quad.lane[3]);
}

__device__ Quad times(Quad a, Quad b) {
    return {{a.lane[0] * b.lane[0], a.lane[1] * b.lane[1], a.lane[2] * b.lane[2],
             a.lane[3] * b.lane[3]}};
}

/* This thread's share of the block's sum over `length` adjacent values. */
template <bool WEIGHTED>
__device__ double thread_sum(const float *values, const float *weights, int64_t length) {
    int64_t thread = threadIdx.x, threads = blockDim.x;
    int64_t head = least(floats_to_boundary(values), length), quads = (length - head) / 4;
    double total = 0;
    for (int64_t first = thread; first < quads; first += IN_FLIGHT * threads) {
        Quad loaded[IN_FLIGHT] = {};
#pragma unroll
        for (int i = 0; i < IN_FLIGHT; i++)
            if (first + i * threads < quads)
                loaded[i] = load_aligned(values + head + 4 * (first + i * threads));
#pragma unroll
        for (int i = 0; i < IN_FLIGHT; i++) {
            if (WEIGHTED && first + i * threads < quads)
                loaded[i] = times(loaded[i], load_quad(weights + head + 4 * (first + i * threads)));
            total += add_lanes(loaded[i]);
        }
    }
    if (thread < length - 4 * quads) {
        int64_t at = thread < head ? thread : thread + 4 * quads;
        total += WEIGHTED ? values[at] * weights[at] : values[at];
    }
    return total;
}

/* The sum of every thread's value, in thread 0. */
__device__ double block_sum(double value) {
    __shared__ double of_warp[WARPS];
    for (int distance = WARP / 2; distance > 0; distance /= 2)
        value += __shfl_down_sync(0xffffffffU, value, distance);
    if (threadIdx.x % WARP == 0)
        of_warp[threadIdx.x / WARP] = value;
    __syncthreads();
    if (threadIdx.x == 0)
        for (unsigned warp = 1; warp < blockDim.x / WARP; warp++)
            value += of_warp[warp];
    __syncthreads();
    return value;
}

/* A block for each part of each column. The output is parts × cols. */
template <bool WEIGHTED>
__global__ void down_kernel(Matrix matrix, int64_t parts, int64_t part_rows, float *out) {
    FOR_EACH_TILE(tile, parts * matrix.cols) {
        int64_t first = least(tile % parts * part_rows, matrix.rows);
        const float *values = matrix.values + tile / parts * matrix.rows + first;
        const float *weights = WEIGHTED ? matrix.weights + first : nullptr;
        double total =
            block_sum(thread_sum<WEIGHTED>(values, weights, least(part_rows, matrix.rows - first)));
        if (threadIdx.x == 0)
            out[tile] = static_cast<float>(total);
    }
}

void launch_down(abba_call *call, Matrix matrix, int64_t parts, float *out) {
    int64_t part_rows = ceil_div(matrix.rows, parts * ACROSS_ROWS) * ACROSS_ROWS;
    int64_t warps = least(WARPS, ceil_div(part_rows, 4 * IN_FLIGHT * WARP));
    launch(call, matrix.weights ? down_kernel<true> : down_kernel<false>, parts * matrix.cols,
           static_cast<unsigned>(warps * WARP), matrix, parts, part_rows, out);
}

/* Adds four rows of columns first, first + step and so on into totals. */
template <bool WEIGHTED>
__device__ void add_columns(Matrix matrix, int64_t row, int64_t first, int64_t step,
                            double (&totals)[4]) {
    for (int64_t col = first; col < matrix.cols; col += IN_FLIGHT * step) {
        Quad loaded[IN_FLIGHT] = {};
#pragma unroll
        for (int i = 0; i < IN_FLIGHT; i++)
            if (col + i * step < matrix.cols)
                loaded[i] = load_quad(matrix.values + (col + i * step) * matrix.rows + row,
                                      matrix.rows - row);
#pragma unroll
        for (int i = 0; i < IN_FLIGHT; i++)
            if (WEIGHTED && col + i * step < matrix.cols) {
                float weight = matrix.weights[col + i * step];
                loaded[i] = times(loaded[i], {{weight, weight, weight, weight}});
            }
#pragma unroll
        for (int lane = 0; lane < 4; lane++)
            totals[lane] += add_lanes({{loaded[0].lane[lane], loaded[1].lane[lane],
                                        loaded[2].lane[lane], loaded[3].lane[lane]}});
    }
}

/* A block for each part of each band of rows; its warps take columns in turn. The output is
 * rows × parts. */
template <bool WEIGHTED>
__global__ void across_kernel(Matrix matrix, int64_t bands, int64_t parts, float *out) {
    __shared__ double of_warp[WARPS][ACROSS_ROWS];
    int64_t warp = threadIdx.x / WARP, band_row = 4 * (threadIdx.x % WARP);
    FOR_EACH_TILE(tile, bands * parts) {
        int64_t first_row = tile % bands * ACROSS_ROWS, part = tile / bands;
        double totals[4] = {};
        if (first_row + band_row < matrix.rows)
            add_columns<WEIGHTED>(matrix, first_row + band_row, part * WARPS + warp, parts * WARPS,
                                  totals);
#pragma unroll
        for (int lane = 0; lane < 4; lane++)
            of_warp[warp][band_row + lane] = totals[lane];
        __syncthreads();
        if (threadIdx.x < least(ACROSS_ROWS, matrix.rows - first_row)) {
            double total = 0;
            for (const auto &sums : of_warp)
                total += sums[threadIdx.x];
            out[part * matrix.rows + first_row + threadIdx.x] = static_cast<float>(total);
        }
        __syncthreads();
    }
}

void launch_across(abba_call *call, Matrix matrix, int64_t parts, float *out) {
    int64_t bands = ceil_div(matrix.rows, ACROSS_ROWS);
    launch(call, matrix.weights ? across_kernel<true> : across_kernel<false>, bands * parts,
           BLOCK_THREADS, matrix, bands, parts, out);
}

__global__ void series_kernel(Series series, float *out) {
    FOR_EACH_INDEX(i, series.count) {
        int64_t first = i * series.spacing;
        int64_t end = least(series.end, first + series.length * series.step);
        double total = 0;
        for (int64_t at = first; at < end; at += series.step)
            total += series.values[at];
        out[i] = static_cast<float>(total);
    }
}

} // namespace

int64_t sum_down_scratch(Matrix matrix) {
    return down_parts(matrix) > 1 ? down_parts(matrix) * matrix.cols : 0;
}

void sum_down(abba_call *call, Matrix matrix, float *out, float *scratch) {
    int64_t parts = down_parts(matrix);
    if (parts > 1) {
        launch_down(call, matrix, parts, scratch);
        matrix = {scratch, parts, matrix.cols};
    }
    launch_down(call, matrix, 1, out);
}

int64_t sum_across_scratch(Matrix matrix) {
    return across_parts(matrix) > 1 ? across_parts(matrix) * matrix.rows : 0;
}

void sum_across(abba_call *call, Matrix matrix, float *out, float *scratch) {
    int64_t parts = scratch ? across_parts(matrix) : 1;
    if (parts > 1) {
        launch_across(call, matrix, parts, scratch);
        matrix = {scratch, matrix.rows, parts};
    }
    launch_across(call, matrix, 1, out);
}

void sum_series(abba_call *call, Series series, float *out) {
    launch_each(call, series_kernel, series.count, series, out);
}

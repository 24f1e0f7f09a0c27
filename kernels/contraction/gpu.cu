/* In v2 a block computes a square tile of the output, and a thread 8 × 8 of it in registers.
 * Panels of a and b, 8 deep, go through shared memory; the next pair is on its way while this one
 * is multiplied. Where tiles are too few to fill the GPU they are smaller, and k is split into
 * parts whose products a second launch adds. An output of one row or column would leave most of a
 * tile empty, and is bound by reading the matrix: it is that matrix's weighted sums. */
#include "contraction/product.cuh"
#include "cuda/map.cuh"
#include "cuda/sums.cuh"

namespace {

constexpr int DEPTH = 8;
constexpr int LARGE_TILE = 128, SMALL_TILE = 64;
constexpr int SHALLOWEST_PART = 16 * DEPTH;

struct Plan {
    int tile;
    int64_t row_tiles, tiles, parts, part_depth;
};

Plan plan_for(Product product) {
    int tile = LARGE_TILE;
    if (least(product.m, product.n) <= SMALL_TILE ||
        ceil_div(product.m, tile) * ceil_div(product.n, tile) < gpu_limits.multiprocessors)
        tile = SMALL_TILE;
    int64_t row_tiles = ceil_div(product.m, tile), tiles = row_tiles * ceil_div(product.n, tile);
    int64_t room = tile == SMALL_TILE ? 8 * int64_t{gpu_limits.multiprocessors} / tiles : 1;
    int64_t parts = greatest(1, least(room, product.k / SHALLOWEST_PART));
    int64_t part_depth = ceil_div(product.k, parts * DEPTH) * DEPTH;
    return {tile, row_tiles, tiles, ceil_div(product.k, part_depth), part_depth};
}

/* The padding spreads b's transposing stores over the banks. */
template <int TILE> struct alignas(16) Panels { float a[DEPTH][TILE], b[DEPTH][TILE + 4]; };

/* A thread's share of the traffic from the matrices to the panels, with zeros past their edges.
 * ALIGNED says that every quad is aligned, and wholly inside or outside. */
template <int TILE, bool ALIGNED> struct Loader {
    static constexpr int THREADS = TILE * TILE / 64, QUADS = TILE * DEPTH / 4 / THREADS;
    static constexpr int A_STEP = DEPTH / QUADS, B_STEP = TILE / QUADS; /* columns between quads */

    int a_row = static_cast<int>(threadIdx.x % (TILE / 4) * 4);
    int a_depth = static_cast<int>(threadIdx.x / (TILE / 4));
    int b_depth = static_cast<int>(threadIdx.x % (DEPTH / 4) * 4);
    int b_col = static_cast<int>(threadIdx.x / (DEPTH / 4));
    const float *a, *b;
    int rows, cols; /* of the tile, from this thread's first on */
    Quad a_quads[QUADS] = {}, b_quads[QUADS] = {};

    __device__ Loader(const Product &product, int64_t row, int64_t col, int64_t depth)
        : a(product.a + (row + a_row + (depth + a_depth) * product.m)),
          b(product.b + (depth + b_depth + (col + b_col) * product.k)),
          rows(static_cast<int>(least(TILE, product.m - row)) - a_row),
          cols(static_cast<int>(least(TILE, product.n - col)) - b_col) {}

    __device__ static Quad load(const float *address, int valid) {
        if (ALIGNED)
            return valid > 0 ? load_aligned(address) : Quad{};
        return load_quad(address, valid);
    }

    __device__ void fetch(const Product &product, int64_t depth_left) {
        int depth = static_cast<int>(least(DEPTH, depth_left));
#pragma unroll
        for (int i = 0; i < QUADS; i++) {
            a_quads[i] = load(a + product.m * i * A_STEP, a_depth + i * A_STEP < depth ? rows : 0);
            b_quads[i] = load(b + product.k * i * B_STEP, i * B_STEP < cols ? depth - b_depth : 0);
        }
        a += DEPTH * product.m;
        b += DEPTH;
    }

    __device__ void stage(Panels<TILE> &panels) const {
#pragma unroll
        for (int i = 0; i < QUADS; i++) {
            store_aligned(&panels.a[a_depth + i * A_STEP][a_row], a_quads[i]);
#pragma unroll
            for (int lane = 0; lane < 4; lane++)
                panels.b[b_depth + lane][b_col + i * B_STEP] = b_quads[i].lane[lane];
        }
    }
};

/* A thread's outputs: two runs of 4 rows and two of 4 columns, half a tile apart. A warp covers
 * 8 × 4 threads' worth, so each of its shared loads is one transaction. */
template <int TILE> struct Sums {
    static constexpr int HALF = TILE / 2, WARPS_DOWN = HALF / 32;

    int row = static_cast<int>(4 * (threadIdx.x % 8 + 8 * (threadIdx.x / WARP % WARPS_DOWN)));
    int col =
        static_cast<int>(4 * (threadIdx.x % WARP / 8 + 4 * (threadIdx.x / WARP / WARPS_DOWN)));
    Quad sums[8][2] = {};

    __device__ void add(const Panels<TILE> &panels) {
#pragma unroll
        for (int l = 0; l < DEPTH; l++) {
            Quad a[2] = {load_aligned(&panels.a[l][row]), load_aligned(&panels.a[l][row + HALF])};
            Quad b[2] = {load_aligned(&panels.b[l][col]), load_aligned(&panels.b[l][col + HALF])};
#pragma unroll
            for (int j = 0; j < 8; j++) {
                add_scaled(sums[j][0], a[0].lane, b[j / 4].lane[j % 4]);
                add_scaled(sums[j][1], a[1].lane, b[j / 4].lane[j % 4]);
            }
        }
    }

    /* `out` is the tile's corner, with this many rows and columns of the output left from it. */
    __device__ void write(float *out, int64_t m, int64_t rows, int64_t cols) const {
#pragma unroll
        for (int j = 0; j < 8; j++) {
            int column = col + j / 4 * HALF + j % 4;
            if (column < cols) {
                store_quad(out + column * m + row, sums[j][0], rows - row);
                store_quad(out + column * m + row + HALF, sums[j][1], rows - row - HALF);
            }
        }
    }
};

/* Two large tiles on a multiprocessor leave a thread 128 registers, which from sm_120 on spills. */
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 1200
#define LARGE_TILES_AT_ONCE 1
#else
#define LARGE_TILES_AT_ONCE 2
#endif

/* The output is m × n × parts. */
template <int TILE, bool ALIGNED>
__global__ void __launch_bounds__(TILE *TILE / 64,
                                  TILE == LARGE_TILE && ALIGNED ? LARGE_TILES_AT_ONCE : 1)
    tiled_kernel(Product product, Plan plan, float *out) {
    __shared__ Panels<TILE> panels[2];
    FOR_EACH_TILE(job, plan.tiles * plan.parts) {
        int64_t part = job / plan.tiles, tile = job % plan.tiles;
        int64_t row = tile % plan.row_tiles * TILE, col = tile / plan.row_tiles * TILE;
        int64_t left = least(plan.part_depth, product.k - part * plan.part_depth);
        Loader<TILE, ALIGNED> loader(product, row, col, part * plan.part_depth);
        Sums<TILE> sums;
        loader.fetch(product, left);
        for (int turn = 0; left > 0; turn ^= 1) {
            loader.stage(panels[turn]);
            __syncthreads();
            left -= DEPTH;
            loader.fetch(product, left);
            sums.add(panels[turn]);
        }
        sums.write(out + (row + (col + part * product.n) * product.m), product.m, product.m - row,
                   product.n - col);
        __syncthreads();
    }
}

template <int TILE> void launch_tiles(abba_call *call, Product product, Plan plan, float *out) {
    bool aligned =
        is_aligned(product.a) && is_aligned(product.b) && product.m % 4 == 0 && product.k % 4 == 0;
    launch(call, aligned ? tiled_kernel<TILE, true> : tiled_kernel<TILE, false>,
           plan.tiles * plan.parts, TILE * TILE / 64, product, plan, out);
}

enum Path { TILES, ONE_ROW, ONE_COLUMN, SHORT_SUMS };

/* Sums that are shorter than a warp are not worth sharing between threads. */
Path path_for(Product product) {
    if (product.m > 1 && product.n > 1)
        return TILES;
    return product.k < WARP ? SHORT_SUMS : product.m == 1 ? ONE_ROW : ONE_COLUMN;
}

Matrix weighted(Product product) {
    return product.m == 1 ? Matrix{product.b, product.k, product.n, product.a}
                          : Matrix{product.a, product.m, product.k, product.b};
}

int64_t scratch_floats(const abba_call *call) {
    Product product = product_of(call);
    Path path = path_for(product);
    if (path == ONE_ROW || path == ONE_COLUMN)
        return (path == ONE_ROW ? sum_down_scratch : sum_across_scratch)(weighted(product));
    int64_t parts = path == TILES ? plan_for(product).parts : 1;
    return parts > 1 ? parts * call->layout.elements[CONTRACTION_OUT] : 0;
}

void tiled(abba_call *call) {
    Product product = product_of(call);
    Plan plan = plan_for(product);
    float *out = floats(call, CONTRACTION_OUT), *parts = plan.parts > 1 ? scratch_of(call) : out;
    (plan.tile == LARGE_TILE ? launch_tiles<LARGE_TILE> : launch_tiles<SMALL_TILE>)(call, product,
                                                                                    plan, parts);
    if (plan.parts > 1)
        sum_across(call, {parts, product.m * product.n, plan.parts}, out, nullptr);
}

void multiply(abba_call *call) {
    Product product = product_of(call);
    Path path = path_for(product);
    if (path == TILES)
        tiled(call);
    else if (path == SHORT_SUMS)
        map<product_of, CONTRACTION_OUT>(call);
    else
        (path == ONE_ROW ? sum_down : sum_across)(call, weighted(product),
                                                  floats(call, CONTRACTION_OUT), scratch_of(call));
}

} // namespace

GPU_VERSION("contraction", "v1", "a thread for each element", (map<product_of, CONTRACTION_OUT>));
GPU_VERSION_WITH(gpu_prepare_scratch<scratch_floats>, "contraction", "v2",
                 "8 × 8 register tiles, fed through shared memory", multiply);

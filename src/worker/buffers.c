#include "worker/buffers.h"

#include "worker/answer.h"
#include "worker/case.h"
#include "worker/cpu.h"
#include "worker/inputs.h"
#include "worker/parallel_pass.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { GUARD = 1 << 16, HUGE_PAGE = 2 << 20, DEVICE_SLACK = 4096, SLACK_MARK = 0xfb };

static const Buffers *live;

static size_t round_up(size_t value, size_t step) {
    return (value + step - 1) / step * step;
}

static size_t choose_offset(const Buffer *buffer, Placement placement, uint64_t random) {
    size_t page = (size_t)getpagesize();
    switch (placement) {
    case PLACE_FOR_TIMING:
    case PLACE_ON_ORDINARY_PAGES:
        return random % (buffer->bytes >= HUGE_PAGE ? 1024 : 64) * 64;
    case PLACE_AT_END:
        return round_up(buffer->bytes, page) - buffer->bytes;
    case PLACE_ANYWHERE:
        return random % 64 * element_size(buffer->declared);
    default:
        return 0;
    }
}

static size_t alignment_of(const Buffer *buffer) {
    return buffer->declared->alignment ? (size_t)buffer->declared->alignment : 1;
}

char *spare_map(size_t bytes) {
    void *memory =
        mmap(NULL, bytes + 1, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory != MAP_FAILED && bytes >= HUGE_PAGE)
        madvise(memory, bytes, MADV_HUGEPAGE);
    return memory == MAP_FAILED ? NULL : memory;
}

void spare_unmap(void *memory, size_t bytes) {
    if (memory)
        munmap(memory, bytes + 1);
}

/* Large buffers ask for huge pages, which make a fresh process several times quicker to start. */
static bool map_host(Buffer *buffer, size_t offset, Placement placement) {
    size_t page = (size_t)getpagesize();
    size_t alignment =
        buffer->bytes >= HUGE_PAGE && placement != PLACE_ON_ORDINARY_PAGES ? HUGE_PAGE : page;
    offset -= offset % alignment_of(buffer);
    size_t open = round_up(offset + buffer->bytes, page);
    size_t total = GUARD + alignment + open + GUARD;
    char *mapping = mmap(NULL, total, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED)
        return false;
    buffer->mapping = mapping;
    buffer->mapping_end = mapping + total;
    buffer->open_begin = (char *)round_up((uintptr_t)mapping + GUARD, alignment);
    buffer->open_end = buffer->open_begin + open;
    buffer->address = buffer->host = buffer->open_begin + offset;
    if (mprotect(buffer->open_begin, open, PROT_READ | PROT_WRITE) != 0)
        return false;
    if (alignment == HUGE_PAGE)
        madvise(buffer->open_begin, open, MADV_HUGEPAGE);
    memset(buffer->open_begin, SLACK_MARK, offset);
    memset(buffer->host + buffer->bytes, SLACK_MARK, open - offset - buffer->bytes);
    return true;
}

static void protect(const Buffer *buffer, int access) {
    if (buffer->declared->role == ABBA_INPUT)
        mprotect(buffer->open_begin, buffer->open_end - buffer->open_begin, access);
}

/* compute-sanitizer sees an overrun only if it leaves the allocation. It sets the first of these.
 */
static size_t device_slack(void) {
    return getenv("NV_SANITIZER_INJECTION_PORT_BASE") || getenv("ABBA_NO_SLACK") ? 0 : DEVICE_SLACK;
}

/* With `room` for moving the start up to the buffer's alignment. */
static bool allocate_mirror(Buffer *buffer, const abba_device *device, size_t offset, size_t room) {
    size_t slack = device_slack(), total = slack + offset + room + buffer->bytes + slack;
    if (!answer_require(device->allocate(&buffer->device_block, total ? total : 1)))
        return false;
    buffer->address =
        (char *)round_up((uintptr_t)buffer->device_block + slack + offset, alignment_of(buffer));
    return !slack || answer_require(device->set(buffer->device_block, SLACK_MARK, total));
}

static bool mirror(Buffer *buffer, const abba_device *device, Placement placement) {
    size_t offset = placement == PLACE_ANYWHERE ? buffer->host - buffer->open_begin : 0;
    if (!allocate_mirror(buffer, device, offset, 0))
        return false;
    if ((uintptr_t)buffer->device_block % alignment_of(buffer) != 0) {
        void *misaligned = buffer->device_block;
        buffer->device_block = NULL;
        if (!answer_require(device->release(misaligned)) ||
            !allocate_mirror(buffer, device, offset, alignment_of(buffer) - 1))
            return false;
    }
    return buffer->declared->role != ABBA_INPUT ||
           answer_require(device->upload(buffer->address, buffer->host, buffer->bytes));
}

bool buffers_create(Buffers *buffers, const abba_operator *op, abba_call *call,
                    const abba_device *device, Placement placement, uint64_t seed) {
    *buffers = (Buffers){.device = device, .count = operator_buffer_count(op)};
    live = buffers;
    double megabytes = (double)case_buffer_bytes(op, &call->layout) / 1e6;
    double free_megabytes = device ? (double)device->free_bytes() / 1e6 : 0;
    if (device && free_megabytes <= 0)
        return answer_fail("the %s was lost: it does not say how much memory is free",
                           device->name);
    if (device && megabytes > free_megabytes)
        return answer_skip("needs %.0f MB on the %s, which has %.0f MB free", megabytes,
                           device->name, free_megabytes);
    unsigned inputs = 0;
    for (int i = 0; i < buffers->count; i++) {
        Buffer *buffer = &buffers->each[i];
        buffer->declared = &op->buffers[i];
        buffer->bytes = (size_t)call->layout.elements[i] * element_size(buffer->declared);
        bool in_place = buffer->declared->role == ABBA_IN_PLACE;
        if (!map_host(buffer, choose_offset(buffer, placement, abba_random(seed, (uint64_t)i)),
                      placement) ||
            (in_place && !(buffer->original = spare_map(buffer->bytes))))
            return answer_skip("needs %.0f MB of memory, which the system refused", megabytes);
        call->buffers[i] = in_place ? buffer->original : buffer->host;
        buffers->in_place |= in_place;
        buffers->scratch |= buffer->declared->role == ABBA_SCRATCH;
        inputs |= (unsigned)is_read(buffer->declared) << i;
    }
    if (!inputs_fill(op, call, inputs))
        return false;
    for (int i = 0; i < buffers->count; i++) {
        Buffer *buffer = &buffers->each[i];
        protect(buffer, PROT_READ);
        if (device && !mirror(buffer, device, placement))
            return false;
        exchange->heartbeat++;
    }
    return true;
}

void buffers_destroy(Buffers *buffers) {
    live = NULL;
    for (int i = 0; i < buffers->count; i++) {
        Buffer *buffer = &buffers->each[i];
        if (buffer->mapping)
            munmap(buffer->mapping, buffer->mapping_end - buffer->mapping);
        spare_unmap(buffer->original, buffer->bytes);
        if (buffer->device_block)
            answer_require(buffers->device->release(buffer->device_block));
    }
}

void buffers_unlock(const Buffers *buffers, unsigned inputs) {
    for (int i = 0; i < buffers->count; i++)
        if (inputs >> i & 1)
            protect(&buffers->each[i], PROT_READ | PROT_WRITE);
}

bool buffers_lock(const Buffers *buffers, unsigned inputs) {
    for (int i = 0; i < buffers->count; i++) {
        const Buffer *buffer = &buffers->each[i];
        if (!(inputs >> i & 1) || buffer->original)
            continue;
        protect(buffer, PROT_READ);
        if (buffers->device &&
            !answer_require(buffers->device->upload(buffer->address, buffer->host, buffer->bytes)))
            return false;
    }
    return true;
}

bool buffers_restore(const Buffers *buffers) {
    for (const Buffer *buffer = buffers->each; buffer < buffers->each + buffers->count; buffer++) {
        if (buffer->original && !buffers->device)
            memcpy(buffer->host, buffer->original, buffer->bytes);
        else if (buffer->original && !answer_require(buffers->device->upload(
                                         buffer->address, buffer->original, buffer->bytes)))
            return false;
    }
    return true;
}

typedef struct {
    char *start;
    int byte;
} Coat;

static void set_piece(void *context, int64_t first, int64_t count) {
    const Coat *coat = context;
    memset(coat->start + first, coat->byte, (size_t)count);
}

bool buffers_set(const Buffers *buffers, int index, size_t offset, size_t bytes, int byte) {
    char *start = buffers->each[index].address + offset;
    if (buffers->device)
        return answer_require(buffers->device->set(start, byte, bytes));
    parallel_pass((int64_t)bytes, set_piece, &(Coat){start, byte});
    return true;
}

bool buffers_fetch(const Buffers *buffers, int index, size_t offset, size_t bytes) {
    const Buffer *buffer = &buffers->each[index];
    return !buffers->device || answer_require(buffers->device->download(
                                   buffer->host + offset, buffer->address + offset, bytes));
}

static bool is_marked(const char *slack, size_t bytes) {
    return !bytes || ((unsigned char)*slack == SLACK_MARK && !memcmp(slack, slack + 1, bytes - 1));
}

static bool slack_intact(const Buffer *buffer, const char *before, size_t before_bytes,
                         const char *after, size_t after_bytes) {
    if (!is_marked(before, before_bytes))
        return answer_fail("wrote before the start of buffer '%s'", buffer->declared->name);
    return is_marked(after, after_bytes) ||
           answer_fail("wrote past the end of buffer '%s'", buffer->declared->name);
}

static bool intact_on_device(const Buffer *buffer, const abba_device *device, bool compare) {
    static char before[DEVICE_SLACK], after[DEVICE_SLACK], piece[1 << 22];
    size_t slack = device_slack();
    if (slack &&
        (!answer_require(device->download(before, buffer->address - slack, slack)) ||
         !answer_require(device->download(after, buffer->address + buffer->bytes, slack)) ||
         !slack_intact(buffer, before, slack, after, slack)))
        return false;
    for (size_t at = 0; compare && at < buffer->bytes; at += sizeof piece) {
        size_t bytes = buffer->bytes - at < sizeof piece ? buffer->bytes - at : sizeof piece;
        if (!answer_require(device->download(piece, buffer->address + at, bytes)))
            return false;
        if (memcmp(piece, buffer->host + at, bytes) != 0)
            return answer_fail("changed its input '%s'", buffer->declared->name);
    }
    return true;
}

bool buffers_intact(const Buffers *buffers, bool compare_inputs) {
    for (int i = 0; i < buffers->count; i++) {
        const Buffer *buffer = &buffers->each[i];
        const char *end = buffer->host + buffer->bytes;
        bool compare = compare_inputs && buffer->declared->role == ABBA_INPUT;
        if (buffers->device
                ? !intact_on_device(buffer, buffers->device, compare)
                : !slack_intact(buffer, buffer->open_begin, buffer->host - buffer->open_begin, end,
                                buffer->open_end - end))
            return false;
    }
    return true;
}

bool buffers_flush(const Buffers *buffers) {
    if (buffers->device)
        return answer_require(buffers->device->flush_caches());
    for (int i = 0; i < buffers->count; i++)
        if (!cpu_flush(buffers->each[i].host, buffers->each[i].bytes))
            return answer_skip("--cold cannot flush this processor's caches");
    return true;
}

/* Formatting a string is safe enough here, as the process is about to die in any case. */
static void explain_fault(int signal_number, siginfo_t *information, void *context) {
    (void)context;
    const char *address = information->si_addr;
    for (int i = 0; live && i < live->count; i++) {
        const Buffer *buffer = &live->each[i];
        if (address < buffer->mapping || address >= buffer->mapping_end)
            continue;
        if (address < buffer->host)
            answer_fail("went before the start of buffer '%s'", buffer->declared->name);
        else if (address >= buffer->host + buffer->bytes)
            answer_fail("went past the end of buffer '%s'", buffer->declared->name);
        else
            answer_fail("changed its input '%s'", buffer->declared->name);
    }
    raise(signal_number);
}

void buffers_explain_faults(void) {
    struct sigaction action = {.sa_sigaction = explain_fault,
                               .sa_flags = SA_SIGINFO | SA_RESETHAND};
    sigaction(SIGSEGV, &action, NULL);
}

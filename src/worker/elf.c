#include "worker/elf.h"

#include <elf.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>

static bool holds(const Image *image, size_t offset, size_t length) {
    return offset <= image->size && length <= image->size - offset;
}

bool image_map(Image *image, int file, bool writable) {
    struct stat status;
    if (fstat(file, &status) != 0 || (size_t)status.st_size < sizeof(Elf64_Ehdr))
        return false;
    image->size = (size_t)status.st_size;
    image->bytes =
        mmap(NULL, image->size, PROT_READ | (writable ? PROT_WRITE : 0), MAP_SHARED, file, 0);
    if (image->bytes == MAP_FAILED)
        return false;
    const Elf64_Ehdr *header = (const void *)image->bytes;
    if (memcmp(header->e_ident, ELFMAG, SELFMAG) == 0 && header->e_ident[EI_CLASS] == ELFCLASS64 &&
        holds(image, header->e_shoff, header->e_shnum * sizeof(Elf64_Shdr)))
        return true;
    image_unmap(image);
    return false;
}

void image_unmap(Image *image) {
    munmap(image->bytes, image->size);
}

static const Elf64_Shdr *section_at(const Image *image, size_t index) {
    const Elf64_Ehdr *header = (const void *)image->bytes;
    const Elf64_Shdr *sections = (const void *)(image->bytes + header->e_shoff);
    return index < header->e_shnum ? &sections[index] : NULL;
}

static const Elf64_Shdr *section_of_type(const Image *image, unsigned type) {
    const Elf64_Shdr *section;
    for (size_t i = 0; (section = section_at(image, i)); i++)
        if (section->sh_type == type && holds(image, section->sh_offset, section->sh_size))
            return section;
    return NULL;
}

char *image_name(const Image *image, long tag, int index) {
    const Elf64_Shdr *dynamic = section_of_type(image, SHT_DYNAMIC);
    const Elf64_Shdr *strings = dynamic ? section_at(image, dynamic->sh_link) : NULL;
    if (!strings || !holds(image, strings->sh_offset, strings->sh_size))
        return NULL;
    const Elf64_Dyn *entries = (const void *)(image->bytes + dynamic->sh_offset);
    for (size_t i = 0; i < dynamic->sh_size / sizeof *entries; i++)
        if (entries[i].d_tag == tag && entries[i].d_un.d_val < strings->sh_size && index-- == 0)
            return image->bytes + strings->sh_offset + entries[i].d_un.d_val;
    return NULL;
}

void image_weaken_unique(const Image *image) {
    const Elf64_Shdr *table = section_of_type(image, SHT_DYNSYM);
    if (!table)
        return;
    Elf64_Sym *symbols = (void *)(image->bytes + table->sh_offset);
    for (size_t i = 0; i < table->sh_size / sizeof *symbols; i++)
        if (ELF64_ST_BIND(symbols[i].st_info) == STB_GNU_UNIQUE)
            symbols[i].st_info = ELF64_ST_INFO(STB_WEAK, ELF64_ST_TYPE(symbols[i].st_info));
}

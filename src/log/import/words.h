/* A line as words, with what its spacing says about columns. */
#ifndef LOG_IMPORT_WORDS_H
#define LOG_IMPORT_WORDS_H

#include "log/import/number.h"
#include "log/reader.h"

enum { MAX_WORDS = 200 };

typedef struct {
    const char *line; /* borrowed */
    char *copy;       /* holds the words */
    int count;
    const char *at[MAX_WORDS + 1]; /* at[count] is "" */
} Words;

/* Words past the limit are left out. */
void words_split(Words *words, const char *line);
void words_clear(Words *words);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Words, words_clear)

/* Whether a tab or several spaces come before the word, as they do between columns. */
bool words_spaced(const Words *words, int index);
/* How many bytes of the line the first `count` words fill. */
size_t words_length(const Words *words, int count);
/* The line from one word up to another. The caller frees it. */
char *words_text(const Words *words, int first, int end);
/* How many words the first name takes: it runs on while a bracket is open. */
int words_symbol(const Words *words);

/* Reads a number, and its unit of time if one follows. Returns the next index, or 0 if there is
 * no number here. */
int words_number(const Words *words, int index, Number *number);
/* Reads a rate of one word or two. Returns the next index, or 0 if there is none here. */
int words_rate(const Words *words, int index, bool google, Rates *rates);
/* Reads every rate from this word on. */
void words_rates(const Words *words, int index, bool google, Rates *rates);

/* Whether the word is one of a list, which has a space before and after each; case is ignored. */
bool word_in(const char *word, const char *list);
/* The letters and digits of a text, as lower-case words with a space before and after each. */
char *plain_words(const char *text);
/* Whether such words include one of the list. */
bool has_word(const char *plain, const char *list);

#endif

// Plays a bot on stdin and stdout: a JSON line in and a line of numbers out, each round. `gnumber bot` does the
// networking. Stdout is for the answers alone, so print your own notes with fprintf(stderr, ...).

#ifndef GNUMBER_H
#define GNUMBER_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    double g;
    int seats;
    // By seat. An absent seat has 0 and 0, and in a league of one number the second is 0.
    double (*numbers)[2];
    // By seat: how many numbers it sent. It tells an absent seat from a 0, in a league that takes that number.
    int* counts;
} Round;

typedef struct {
    // The round to play, counted from 1.
    int round;
    // Your own index in a round's numbers.
    int seat;
    double factor;
    int played;
    Round* rounds;
} History;

static inline void* gnumber_resize(void* memory, size_t bytes) {
    memory = realloc(memory, bytes);
    if (memory == NULL) {
        fputs("Out of memory.\n", stderr);
        exit(1);
    }
    return memory;
}

// The next line of stdin, which the caller frees. NULL when the league is over.
static inline char* gnumber_read_line(void) {
    enum { STEP = 1 << 16 };
    char* line = NULL;
    size_t length = 0;
    do {
        line = (char*)gnumber_resize(line, length + STEP);
        if (fgets(line + length, STEP, stdin) == NULL) {
            free(line);
            return NULL;
        }
        length += strlen(line + length);
    } while (line[length - 1] != '\n');
    return line;
}

// What follows the first `key` in `text`, or an empty text if it is not there.
static inline const char* gnumber_after(const char* text, const char* key) {
    const char* found = strstr(text, key);
    return found == NULL ? "" : found + strlen(key);
}

// Reads a list such as `[10.5],null,[20,30]]`, whose first bracket has been passed.
static inline void gnumber_read_numbers(const char* text, Round* round) {
    while (*text == '[' || *text == 'n') {
        round->numbers = (double(*)[2])gnumber_resize(round->numbers, (round->seats + 1) * sizeof *round->numbers);
        round->counts = (int*)gnumber_resize(round->counts, (round->seats + 1) * sizeof *round->counts);
        int* count = &round->counts[round->seats];
        double* numbers = round->numbers[round->seats++];
        *count = 0;
        numbers[0] = numbers[1] = 0;
        if (*text == '[') {
            char* end;
            numbers[(*count)++] = strtod(text + 1, &end);
            if (*end == ',') numbers[(*count)++] = strtod(end + 1, &end);
            text = end + 1;
        } else {
            text += strlen("null");
        }
        if (*text == ',') text++;
    }
}

static inline void gnumber_read_results(const char* line, History* history) {
    const char* text = gnumber_after(line, "\"results\":[");
    while (*(text = gnumber_after(text, "\"g\":")) != '\0') {
        Round round = {strtod(text, NULL), 0, NULL, NULL};
        gnumber_read_numbers(gnumber_after(text, "\"numbers\":["), &round);
        history->rounds = (Round*)gnumber_resize(history->rounds, (history->played + 1) * sizeof round);
        history->rounds[history->played++] = round;
    }
}

// Plays until the league is over. rand() gets the league's seed, so the same seed gives the same game.
static inline int gnumber_run(void (*choose)(const History*, double[2])) {
    if (getenv("GNUMBER_STDIO") == NULL) {
        fputs("This bot plays through gnumber. Start it with: gnumber bot \"cmd:./bot\"\n", stderr);
        return 2;
    }
    History history = {0, 0, 0, 0, NULL};
    char* line;
    while ((line = gnumber_read_line()) != NULL) {
        if (history.round == 0) srand((unsigned)strtoul(gnumber_after(line, "\"seed\":"), NULL, 10));
        history.round = atoi(gnumber_after(line, "\"round\":"));
        history.seat = atoi(gnumber_after(line, "\"seat\":"));
        history.factor = strtod(gnumber_after(line, "\"factor\":"), NULL);
        gnumber_read_results(line, &history);
        free(line);

        const double UNSET = -1;
        double mine[2] = {UNSET, UNSET};
        choose(&history, mine);
        printf("%.17g %.17g\n", mine[0], mine[1] == UNSET ? mine[0] : mine[1]);
        fflush(stdout);
    }
    return 0;
}

#endif

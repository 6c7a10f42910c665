#include "cluster/post.h"

#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum {
    NAP_STEP = 20000, /* ns */
    MOST_NAP_STEPS = 25
};

typedef struct farewell {
    bool is_interrupted;
    char host[256];
    char trouble[sizeof((lp_error){0}.message)];
} farewell;

lp_post lp_the_post = {.rank_count = 1, .summary = {.least = INFINITY}};
static lp_post *const post = &lp_the_post;

void lp_nap(int *naps_so_far) {
    *naps_so_far += *naps_so_far < MOST_NAP_STEPS;
    nanosleep(&(struct timespec){.tv_nsec = *naps_so_far * NAP_STEP}, NULL);
}

void lp_send(int rank, lp_letter_kind kind, const void *data, size_t size) {
    post->wire->start_sending(rank, (int)kind, data, size);
    for (int naps = 0; !post->wire->is_sent();) {
        lp_nap(&naps);
    }
}

/* Only what parts the ranks is of interest: the rest follows from it. */
static void hear_farewell(const lp_letter *letter) {
    farewell last;
    memcpy(&last, letter->data, sizeof last);
    post->left_count++;
    if (atomic_exchange(&post->has_parted, true)) {
        return;
    }
    if (last.is_interrupted) {
        raise(SIGINT);
    } else {
        lp_set_error(&post->trouble, "rank %d on %s: %s", letter->sender, last.host, last.trouble);
    }
}

const lp_letter *lp_collect(void) {
    static lp_letter letter;
    if (!post->wire->receive(&letter)) {
        return NULL;
    }
    if (letter.kind == LP_LETTER_READY) {
        double number;
        memcpy(&number, letter.data, sizeof number);
        post->summary = (lp_summary){fmin(post->summary.least, number), post->summary.sum + number};
        post->ready_count++;
    } else if (letter.kind == LP_LETTER_LEAVING) {
        hear_farewell(&letter);
    } else if (letter.kind == LP_LETTER_END) {
        post->has_parted = post->has_ended = true;
    }
    return &letter;
}

bool lp_is_together(void) {
    if (*post->interrupt) {
        post->has_parted = true;
    }
    return !post->has_parted;
}

static bool chair_meeting(double number, lp_summary *summary) {
    for (int naps = 0; lp_is_together() && post->ready_count < post->rank_count - 1;) {
        if (!lp_collect()) {
            lp_nap(&naps);
        }
    }
    if (post->has_parted) {
        return false;
    }
    *summary = (lp_summary){fmin(post->summary.least, number), post->summary.sum + number};
    post->summary = (lp_summary){.least = INFINITY};
    post->ready_count = 0;
    for (int rank = 1; rank < post->rank_count; rank++) {
        lp_send(rank, LP_LETTER_GO, summary, sizeof *summary);
    }
    return true;
}

/* Once it has said that it is ready, a rank stays even if interrupted, since the others may already count on it. */
static bool attend_meeting(double number, lp_summary *summary) {
    lp_send(0, LP_LETTER_READY, &number, sizeof number);
    for (int naps = 0; !post->has_parted;) {
        const lp_letter *letter = lp_collect();
        if (!letter) {
            lp_nap(&naps);
        } else if (letter->kind == LP_LETTER_GO) {
            memcpy(summary, letter->data, sizeof *summary);
            return true;
        }
    }
    return false;
}

bool lp_meet(double number, lp_summary *summary) {
    *summary = (lp_summary){number, number};
    return post->rank_count == 1 ||
           (lp_is_together() && (post->rank == 0 ? chair_meeting : attend_meeting)(number, summary));
}

void lp_part(const char *trouble) {
    post->has_parted = true;
    if (post->rank > 0) {
        farewell last = {.is_interrupted = *post->interrupt};
        gethostname(last.host, sizeof last.host - 1);
        snprintf(last.trouble, sizeof last.trouble, "%s", trouble ? trouble : "it ended before the first rank");
        lp_send(0, LP_LETTER_LEAVING, &last, sizeof last);
    }
    for (int rank = 1; post->rank == 0 && rank < post->rank_count; rank++) {
        lp_send(rank, LP_LETTER_END, NULL, 0);
    }
    for (int naps = 0; post->rank == 0 ? post->left_count < post->rank_count - 1 : !post->has_ended;) {
        if (!lp_collect()) {
            lp_nap(&naps);
        }
    }
}

/* While OpenMP's threads trace, one more thread on each rank carries the letters. It mostly sleeps. */
#include "cluster/courier.h"

#include <assert.h>
#include <omp.h>
#include <pthread.h>
#include <string.h>

#include "cluster/post.h"

/* A rank keeps this much work in hand, going by its recent pace: enough to hide a letter's journey, and too little to
 * keep the others waiting at the end. Longer tasks are asked for only when a thread is idle. */
static const double STOCK_SECONDS = 0.02;
static const double PACE_SECONDS = 0.1; /* how far back "recent" reaches */
static const double MAIL_SECONDS = 0.01;

typedef struct range {
    size_t first, end;
} range;

typedef struct request {
    size_t for_idle_threads, for_stock;
} request;

/* In a letter, each is followed by its result. */
typedef struct label {
    size_t number, size;
} label;

static_assert(sizeof(label) + LP_LARGEST_RESULT <= LP_LONGEST_LETTER / 2 &&
                  LP_MOST_MISHAPS * sizeof(lp_mishap) <= LP_LONGEST_LETTER,
              "each fits a letter");

static lp_post *const post = &lp_the_post;
static lp_deal deal;
static pthread_t courier;
static bool has_courier;
static atomic_size_t next_task; /* at the first rank */

/* What the threads of a later rank share with its courier. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t change = PTHREAD_COND_INITIALIZER;
static struct desk {
    range stock[2]; /* used in order; the second is empty if the first is */
    size_t idle_threads;
    double recent_tasks; /* finished; the count fades */
    bool is_last;        /* no more tasks will come */
    bool are_threads_done;
    size_t outbox_size;
} desk;
static _Alignas(double) char outbox[LP_LONGEST_LETTER];

static size_t length_of(range tasks) {
    return tasks.end - tasks.first;
}

static size_t lesser(size_t one, size_t other) {
    return one < other ? one : other;
}

static size_t packed_size(size_t result_size) {
    return sizeof(label) + (result_size + sizeof(double) - 1) / sizeof(double) * sizeof(double);
}

static range set_aside(size_t count) {
    const size_t first = atomic_fetch_add(&next_task, count);
    return (range){lesser(first, deal.count), lesser(first + count, deal.count)};
}

/* An empty range says that none are left. */
static void answer_request(const lp_letter *letter, bool is_halted) {
    request wish;
    memcpy(&wish, letter->data, sizeof wish);
    const size_t fair_share = (deal.count - lesser(next_task, deal.count)) / (2 * (size_t)post->rank_count) + 1;
    const range tasks = set_aside(is_halted ? 0 : wish.for_idle_threads + lesser(wish.for_stock, fair_share));
    lp_send(letter->sender, LP_LETTER_TASKS, &tasks, sizeof tasks);
}

static void open_results(const lp_letter *letter) {
    label item;
    for (size_t place = 0; place < letter->size; place += packed_size(item.size)) {
        memcpy(&item, letter->data + place, sizeof item);
        deal.receive(deal.context, item.number, letter->data + place + sizeof item);
    }
}

/* Until every later rank is ready for the meeting that ends the deal. */
static void serve_ranks(void) {
    bool is_halted = false;
    for (int naps = 0; lp_is_together() && post->ready_count < post->rank_count - 1;) {
        if (!is_halted && (is_halted = omp_get_wtime() > deal.deadline)) {
            for (int rank = 1; rank < post->rank_count; rank++) {
                lp_send(rank, LP_LETTER_HALT, NULL, 0);
            }
        }
        const lp_letter *letter = lp_collect();
        naps = letter ? 0 : naps;
        if (!letter) {
            lp_nap(&naps);
        } else if (letter->kind == LP_LETTER_REQUEST) {
            answer_request(letter, is_halted);
        } else if (letter->kind == LP_LETTER_RESULTS) {
            open_results(letter);
        } else if (letter->kind == LP_LETTER_MISHAPS) {
            lp_add_mishaps(deal.logbook, (const void *)letter->data, letter->size / sizeof(lp_mishap));
        }
    }
}

/* Mishaps go first, so that no checkpoint has a result without them. */
static void mail_results(void) {
    static _Alignas(double) char results[LP_LONGEST_LETTER];
    static lp_mishap mishaps[LP_MOST_MISHAPS];
    pthread_mutex_lock(&lock);
    const size_t size = desk.outbox_size;
    memcpy(results, outbox, size);
    desk.outbox_size = 0;
    pthread_cond_broadcast(&change);
    pthread_mutex_unlock(&lock);
    const size_t mishap_count = lp_take_mishaps(deal.logbook, mishaps);
    if (mishap_count > 0) {
        lp_send(0, LP_LETTER_MISHAPS, mishaps, mishap_count * sizeof *mishaps);
    }
    if (size > 0) {
        lp_send(0, LP_LETTER_RESULTS, results, size);
    }
}

static void stock_up(range tasks) {
    pthread_mutex_lock(&lock);
    desk.stock[length_of(desk.stock[0]) > 0] = tasks;
    desk.is_last |= length_of(tasks) == 0;
    pthread_cond_broadcast(&change);
    pthread_mutex_unlock(&lock);
}

static struct desk look_at_desk(double seconds_since) {
    pthread_mutex_lock(&lock);
    desk.recent_tasks *= exp(-seconds_since / PACE_SECONDS);
    const struct desk seen = desk;
    pthread_mutex_unlock(&lock);
    return seen;
}

/* Returns whether there was a need to. */
static bool ask_for_tasks(const struct desk *seen) {
    const size_t held = length_of(seen->stock[0]);
    const size_t stock = (size_t)(seen->recent_tasks * STOCK_SECONDS / PACE_SECONDS);
    const request wish = {seen->idle_threads - lesser(held, seen->idle_threads), 2 * held < stock ? stock - held : 0};
    if (seen->is_last || length_of(seen->stock[1]) > 0 || wish.for_idle_threads + wish.for_stock == 0) {
        return false;
    }
    lp_send(0, LP_LETTER_REQUEST, &wish, sizeof wish);
    return true;
}

static void fetch_and_deliver(void) {
    double last_look = omp_get_wtime();
    double last_mail = last_look;
    bool is_asking = false;
    for (int naps = 0; lp_is_together();) {
        const lp_letter *letter = lp_collect();
        if (letter && letter->kind == LP_LETTER_TASKS) {
            range tasks;
            stock_up(*(range *)memcpy(&tasks, letter->data, sizeof tasks));
            is_asking = false;
        } else if (letter && letter->kind == LP_LETTER_HALT) {
            *deal.is_halted = true;
            stock_up((range){0});
        }
        const double now = omp_get_wtime();
        const struct desk seen = look_at_desk(now - last_look);
        last_look = now;
        if (seen.are_threads_done) {
            mail_results();
            return;
        }
        if (!is_asking && (is_asking = ask_for_tasks(&seen))) {
            naps = 0;
        }
        if (seen.outbox_size > LP_LONGEST_LETTER / 2 || (seen.outbox_size > 0 && now > last_mail + MAIL_SECONDS)) {
            mail_results();
            last_mail = now;
        } else if (!letter) {
            lp_nap(&naps);
        }
    }
}

static void *run_courier(void *unused) {
    (post->rank == 0 ? serve_ranks : fetch_and_deliver)();
    if (post->has_parted) {
        *deal.is_halted = true;
        stock_up((range){0});
    }
    return unused;
}

void lp_begin_deal(const lp_deal *next) {
    deal = *next;
    desk = (struct desk){0};
    next_task = 0;
    has_courier = pthread_create(&courier, NULL, run_courier, NULL) == 0;
    if (!has_courier) {
        lp_set_error(&post->trouble, "no more threads can start; try fewer --threads");
        post->has_parted = *deal.is_halted = true;
    }
}

bool lp_take_task(size_t *number) {
    if (post->rank == 0) {
        return (*number = next_task++) < deal.count;
    }
    pthread_mutex_lock(&lock);
    desk.idle_threads++;
    while (length_of(desk.stock[0]) == 0 && !desk.is_last) {
        pthread_cond_wait(&change, &lock);
    }
    desk.idle_threads--;
    const bool has_task = length_of(desk.stock[0]) > 0;
    *number = has_task ? desk.stock[0].first++ : 0;
    if (length_of(desk.stock[0]) == 0) {
        desk.stock[0] = desk.stock[1];
        desk.stock[1] = (range){0};
    }
    pthread_mutex_unlock(&lock);
    return has_task;
}

void lp_give_result(size_t number, const void *result, size_t size) {
    pthread_mutex_lock(&lock);
    while (desk.outbox_size + packed_size(size) > sizeof outbox && !post->has_parted) {
        pthread_cond_wait(&change, &lock);
    }
    if (!post->has_parted) {
        memcpy(outbox + desk.outbox_size, &(label){number, size}, sizeof(label));
        memcpy(outbox + desk.outbox_size + sizeof(label), result, size);
        desk.outbox_size += packed_size(size);
        desk.recent_tasks++;
    }
    pthread_mutex_unlock(&lock);
}

bool lp_end_deal(bool is_broken_off) {
    if (is_broken_off) {
        post->has_parted = true;
    }
    pthread_mutex_lock(&lock);
    desk.are_threads_done = true;
    pthread_mutex_unlock(&lock);
    if (has_courier) {
        pthread_join(courier, NULL);
    }
    return lp_meet(0, &(lp_summary){0});
}

#include "render/checkpoint.h"

#include <assert.h>
#include <inttypes.h>
#include <libdeflate.h>

#include "scene/scene.h"

static const char SIGNATURE[LP_CHECKPOINT_SIGNATURE_SIZE + 1] = "lightproof film\n";

typedef struct envelope {
    char signature[LP_CHECKPOINT_SIGNATURE_SIZE];
    uint32_t version;
    uint32_t checksum; /* CRC-32 of all after the envelope */
    uint64_t size;     /* of the whole file */
} envelope;

typedef struct header {
    int32_t width, height, tile_side, layer_count, pilot, before, after;
    uint32_t mishap_count;
    uint64_t recipe_size; /* with its final 0 */
    uint64_t efforts[LP_MOST_LAYERS][2];
} header;

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ && sizeof(envelope) == 32 && sizeof(header) == 72 &&
                  sizeof(lp_mishap) == 80,
              "these are stored as they lie in memory");

enum {
    MOST_PARTS = 3 + 3 * LP_MOST_LAYERS,
    LONGEST_RECIPE = 1 << 30
};

/* The arrays that follow the header, in order. */
typedef struct contents {
    size_t count;
    const void *parts[MOST_PARTS];
    size_t sizes[MOST_PARTS];
    size_t file_size;
} contents;

size_t lp_count_checkpoint_tasks(const lp_checkpoint *checkpoint) {
    const int side = checkpoint->tile_side;
    return (size_t)((checkpoint->width + side - 1) / side) * (size_t)((checkpoint->height + side - 1) / side) *
           (size_t)checkpoint->layer_count;
}

static void add_part(contents *list, const void *part, size_t size) {
    list->parts[list->count] = part;
    list->sizes[list->count++] = size;
    list->file_size += size;
}

static contents list_contents(const lp_checkpoint *checkpoint, size_t recipe_size) {
    const size_t pixels = (size_t)checkpoint->width * (size_t)checkpoint->height;
    const size_t piloted = checkpoint->pilot ? pixels : 0;
    contents list = {.file_size = sizeof(envelope) + sizeof(header)};
    add_part(&list, checkpoint->recipe, recipe_size);
    add_part(&list, checkpoint->mishaps, checkpoint->mishap_count * sizeof(lp_mishap));
    add_part(&list, checkpoint->is_done, lp_count_checkpoint_tasks(checkpoint));
    for (int i = 0; i < checkpoint->layer_count; i++) {
        add_part(&list, checkpoint->layers[i].rgb, 3 * pixels * sizeof(float));
        add_part(&list, checkpoint->layers[i].deviations, piloted * sizeof(float));
        add_part(&list, checkpoint->layers[i].doublings, piloted);
    }
    return list;
}

static uint32_t checksum_of(lp_bytes bytes) {
    return libdeflate_crc32(0, bytes.data + sizeof(envelope), bytes.size - sizeof(envelope));
}

void lp_seal_checkpoint(lp_bytes bytes) {
    envelope outside;
    if (bytes.size >= sizeof outside) {
        memcpy(&outside, bytes.data, sizeof outside);
        outside.checksum = checksum_of(bytes);
        outside.size = bytes.size;
        memcpy(bytes.data, &outside, sizeof outside);
    }
}

bool lp_encode_checkpoint(lp_arena *arena, const lp_checkpoint *checkpoint, lp_bytes *bytes, lp_error *error) {
    envelope outside = {.version = LP_CHECKPOINT_VERSION};
    memcpy(outside.signature, SIGNATURE, sizeof outside.signature);
    header head = {checkpoint->width,
                   checkpoint->height,
                   checkpoint->tile_side,
                   checkpoint->layer_count,
                   checkpoint->pilot,
                   checkpoint->before,
                   checkpoint->after,
                   (uint32_t)checkpoint->mishap_count,
                   .recipe_size = strlen(checkpoint->recipe) + 1};
    for (int i = 0; i < checkpoint->layer_count; i++) {
        memcpy(head.efforts[i], checkpoint->layers[i].efforts, sizeof head.efforts[i]);
    }
    const contents list = list_contents(checkpoint, head.recipe_size);
    *bytes = (lp_bytes){.data = LP_NEW(arena, char, list.file_size, error)};
    if (!bytes->data) {
        return false;
    }
    lp_append_bytes(bytes, &outside, sizeof outside);
    lp_append_bytes(bytes, &head, sizeof head);
    for (size_t i = 0; i < list.count; i++) {
        if (list.sizes[i] > 0) {
            lp_append_bytes(bytes, list.parts[i], list.sizes[i]);
        }
    }
    lp_seal_checkpoint(*bytes);
    return true;
}

bool lp_check_checkpoint_signature(lp_bytes bytes, lp_error *error) {
    return (bytes.size >= LP_CHECKPOINT_SIGNATURE_SIZE &&
            memcmp(bytes.data, SIGNATURE, LP_CHECKPOINT_SIGNATURE_SIZE) == 0) ||
           LP_FAIL(error, "this %s a checkpoint, and is left as it is; give the name of a new file",
                   bytes.size ? "is not" : "empty file is not");
}

static bool is_sound(const header *head, lp_error *error) {
    return lp_check_image_size(head->width, head->height, error) && head->tile_side >= 1 &&
           head->tile_side <= LP_MAX_IMAGE_SIDE && head->pilot >= 0 && head->pilot <= LP_MAX_SAMPLES &&
           head->layer_count >= 1 && head->layer_count <= (head->pilot ? LP_MOST_LAYERS : 1) && head->before >= 0 &&
           head->before < head->after && head->after <= LP_MAX_SAMPLES && head->mishap_count <= LP_MOST_MISHAPS &&
           head->recipe_size >= 1 && head->recipe_size <= LONGEST_RECIPE;
}

static bool are_all_within(const uint8_t bytes[], size_t count, int most) {
    uint8_t greatest = 0;
    for (size_t i = 0; i < count; i++) {
        greatest = bytes[i] > greatest ? bytes[i] : greatest;
    }
    return greatest <= most;
}

/* What the engine counts or indexes by. Any float is harmless. */
static bool has_sound_values(const lp_checkpoint *checkpoint, size_t recipe_size) {
    bool is_all_sound = strnlen(checkpoint->recipe, recipe_size) == recipe_size - 1 &&
                        are_all_within(checkpoint->is_done, lp_count_checkpoint_tasks(checkpoint), 1);
    for (size_t i = 0; i < checkpoint->mishap_count; i++) {
        is_all_sound &= checkpoint->mishaps[i].cause[LP_CAUSE_SIZE - 1] == 0;
    }
    for (int i = 0; checkpoint->pilot && i < checkpoint->layer_count; i++) {
        const size_t pixels = (size_t)checkpoint->width * (size_t)checkpoint->height;
        is_all_sound &=
            are_all_within(checkpoint->layers[i].doublings, pixels, ilogb((double)LP_MAX_SAMPLES / checkpoint->pilot));
    }
    return is_all_sound;
}

/* The copies are aligned, which the bytes need not be. */
static bool copy_parts(lp_arena *arena, const char *next, contents *list, lp_checkpoint *checkpoint, lp_error *error) {
    for (size_t i = 0; i < list->count; next += list->sizes[i++]) {
        char *copy = LP_NEW(arena, char, list->sizes[i], error);
        if (!copy) {
            return false;
        }
        list->parts[i] = memcpy(copy, next, list->sizes[i]);
    }
    const void **part = list->parts;
    checkpoint->recipe = *part++;
    checkpoint->mishaps = *part++;
    checkpoint->is_done = *part++;
    for (int i = 0; i < checkpoint->layer_count; i++) {
        checkpoint->layers[i].rgb = *part++;
        checkpoint->layers[i].deviations = *part++;
        checkpoint->layers[i].doublings = *part++;
    }
    return true;
}

static bool fail_damaged(lp_error *error, const char *symptom) {
    return LP_FAIL(error, "the checkpoint is damaged: %s; put back a copy, or remove it to start again", symptom);
}

static bool open_envelope(lp_bytes bytes, lp_error *error) {
    envelope outside;
    if (bytes.size < sizeof outside) {
        return fail_damaged(error, "it is cut short");
    }
    memcpy(&outside, bytes.data, sizeof outside);
    if (outside.version != LP_CHECKPOINT_VERSION) {
        return LP_FAIL(error,
                       "the checkpoint is of format %" PRIu32 ", and this program reads %d; use the lightproof "
                       "that wrote it",
                       outside.version, LP_CHECKPOINT_VERSION);
    }
    if (outside.size != bytes.size || bytes.size < sizeof outside + sizeof(header)) {
        return fail_damaged(error, outside.size < bytes.size ? "something follows its end" : "it is cut short");
    }
    return outside.checksum == checksum_of(bytes) || fail_damaged(error, "its checksum is wrong");
}

bool lp_parse_checkpoint(lp_arena *arena, lp_bytes bytes, lp_checkpoint *checkpoint, lp_error *error) {
    if (!lp_check_checkpoint_signature(bytes, error) || !open_envelope(bytes, error)) {
        return false;
    }
    header head;
    memcpy(&head, bytes.data + sizeof(envelope), sizeof head);
    if (!is_sound(&head, error)) {
        return fail_damaged(error, "its header is out of range");
    }
    *checkpoint = (lp_checkpoint){.width = head.width,
                                  .height = head.height,
                                  .tile_side = head.tile_side,
                                  .layer_count = head.layer_count,
                                  .pilot = head.pilot,
                                  .before = head.before,
                                  .after = head.after,
                                  .mishap_count = head.mishap_count};
    for (int i = 0; i < head.layer_count; i++) {
        memcpy(checkpoint->layers[i].efforts, head.efforts[i], sizeof head.efforts[i]);
    }
    contents list = list_contents(checkpoint, head.recipe_size);
    if (list.file_size != bytes.size) {
        return fail_damaged(error, "its size does not fit its header");
    }
    return copy_parts(arena, bytes.data + sizeof(envelope) + sizeof head, &list, checkpoint, error) &&
           (has_sound_values(checkpoint, head.recipe_size) || fail_damaged(error, "a value is out of range"));
}

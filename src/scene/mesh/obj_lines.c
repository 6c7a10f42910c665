/* The text is cut into pieces, and each is read twice: to count what it holds, and then to put that in its place. */
#include "scene/mesh/obj.h"
#include "scene/mesh/text.h"

enum {
    PIECE_BYTES = 1 << 20,
    JOINT = '\v' /* a blank that takes the place of a backslash between two lines */
};

static const char *const vector_keywords[] = {"v", "vt", "vn"};

typedef struct obj_piece {
    lp_span text;
    lp_obj_counts next; /* first how many it holds, and then where the next of each goes */
    size_t colored_count;
    const char *fault; /* in the line that failed, or null */
    lp_error error;
} obj_piece;

static bool read_vector(const lp_obj *obj, obj_piece *piece, lp_obj_vector kind, lp_span line) {
    const size_t index = piece->next.vectors[kind]++;
    double numbers[7] = {0}; /* a position may go on with w, or with a colour and its alpha */
    int count = 0;
    for (lp_span word; lp_take_token(&line, &word); count++) {
        if (!lp_parse_mesh_number(word, &numbers[count < 6 ? count : 6])) {
            /* A normal that is NaN stays zero. */
            return kind == LP_OBJ_NORMAL || LP_FAIL(&piece->error, "\"%.*s\" is not a finite number", LP_QUOTE(word));
        }
    }
    if (kind == LP_OBJ_UV ? count < 1 || count > 3
                          : count != 3 && (kind == LP_OBJ_NORMAL || (count != 4 && count != 6 && count != 7))) {
        return LP_FAIL(&piece->error, "\"%s\" needs %d numbers, not %d", vector_keywords[kind],
                       kind == LP_OBJ_UV ? 2 : 3, count);
    }
    for (int axis = 0; axis < 3; axis++) {
        obj->vectors[kind][index][axis] = (float)(count == 4 ? numbers[axis] / numbers[3] : numbers[axis]);
        if (count >= 6) {
            obj->colors[index][axis] = (float)numbers[3 + axis];
        }
    }
    piece->colored_count += count >= 6;
    return true;
}

/* One of the numbers in "v/vt/vn"; 0 if it has no digits. */
static int64_t take_index(lp_span *rest) {
    const bool is_negative = rest->start < rest->end && *rest->start == '-';
    rest->start += is_negative || (rest->start < rest->end && *rest->start == '+');
    int64_t index = 0;
    for (; rest->start < rest->end && *rest->start >= '0' && *rest->start <= '9' && index <= INT32_MAX; rest->start++) {
        index = 10 * index + (*rest->start - '0');
    }
    return is_negative ? -index : index;
}

static bool read_corner(const lp_obj *obj, obj_piece *piece, lp_span *line) {
    static const char *const names[] = {"vertex", "UV", "normal"};
    lp_span corner = *line;
    bool is_valid = true;
    for (lp_obj_vector kind = 0; is_valid; kind++, line->start++) {
        const int64_t given = take_index(line);
        const int64_t index = given < 0 ? given + 1 + (int64_t)piece->next.vectors[kind] : given;
        const size_t count = obj->counts.vectors[kind];
        if (kind == LP_OBJ_POSITION || (given != 0 && count > 0)) { /* some exporters number what they never wrote */
            if (index > (int64_t)count) {
                return LP_FAIL(&piece->error, "a face names %s %lld, but there are %zu", names[kind], (long long)index,
                               count);
            }
            is_valid = index > 0;
            obj->corners[kind][piece->next.corners] = (uint32_t)index;
        }
        if (is_valid && (line->start == line->end || lp_is_blank(*line->start))) {
            piece->next.corners++;
            return true;
        }
        is_valid = is_valid && *line->start == '/' && kind < LP_OBJ_NORMAL;
    }
    lp_span word;
    lp_take_token(&corner, &word);
    return LP_FAIL(&piece->error, "\"%.*s\" names no vertex; they count from 1, or back from -1", LP_QUOTE(word));
}

static bool read_face(const lp_obj *obj, obj_piece *piece, lp_span line) {
    obj->face_starts[piece->next.faces++] = (uint32_t)piece->next.corners;
    const size_t first = piece->next.corners;
    while (lp_skip_blanks(&line)) {
        if (!read_corner(obj, piece, &line)) {
            return false;
        }
    }
    return piece->next.corners - first >= 3 || line.end < obj->text.end ||
           LP_FAIL(&piece->error, "the file ends within a face, so it is cut short");
}

/* `line` is what follows the keyword, so it starts with a blank. */
static size_t count_tokens(lp_span line) {
    size_t count = 0;
    for (size_t i = 1; i < lp_length_of(line); i++) {
        count += lp_is_blank(line.start[i - 1]) > lp_is_blank(line.start[i]);
    }
    return count;
}

static bool read_line(const lp_obj *obj, obj_piece *piece, bool is_counting, lp_span line) {
    lp_span keyword;
    lp_take_token(&line, &keyword);
    if (lp_is_keyword(keyword, "f")) {
        line = lp_without_comment(line);
        piece->next.faces += is_counting;
        piece->next.corners += is_counting ? count_tokens(line) : 0;
        return is_counting || read_face(obj, piece, line);
    }
#pragma GCC unroll 3
    for (lp_obj_vector kind = 0; kind < LP_OBJ_VECTOR_KINDS; kind++) {
        if (lp_is_keyword(keyword, vector_keywords[kind])) {
            piece->next.vectors[kind] += is_counting;
            return is_counting || read_vector(obj, piece, kind, lp_without_comment(line));
        }
    }
    const bool is_library = lp_is_keyword(keyword, "mtllib");
    if (obj->keep_materials && (is_library || lp_is_keyword(keyword, "usemtl"))) {
        if (!is_counting) {
            obj->statements[piece->next.statements] = (lp_obj_statement){is_library, line, piece->next.faces};
        }
        piece->next.statements++;
    }
    return is_counting || (lp_is_keyword(keyword, "surf")
                               ? LP_FAIL(&piece->error, "free-form surfaces are not read; export them as polygons")
                               : lp_check_keyword(keyword, &piece->error));
}

static bool ends_in_joint(lp_span line) {
    return line.end > line.start && (line.end[-1] == '\\' || line.end[-1] == JOINT);
}

static void read_piece(const lp_obj *obj, obj_piece *piece, bool is_counting) {
    for (lp_span rest = piece->text, line, next; !piece->fault && lp_take_line(&rest, &line);) {
        /* A comment that ends in a backslash is a Windows folder. */
        while (ends_in_joint(line) && *line.start != '#' && lp_take_line(&rest, &next)) {
            ((char *)line.end)[-1] = JOINT;
            line.end = next.end;
        }
        piece->fault = read_line(obj, piece, is_counting, line) ? NULL : line.start;
    }
}

static size_t cut_into_pieces(lp_span rest, obj_piece pieces[]) {
    size_t count = 0;
    while (rest.start < rest.end) {
        const char *start = rest.start;
        rest.start += lp_length_of(rest) < PIECE_BYTES ? lp_length_of(rest) : PIECE_BYTES;
        for (lp_span line; lp_take_line(&rest, &line) && (line.start == line.end || ends_in_joint(line));) {
        }
        pieces[count++].text = (lp_span){start, rest.start};
    }
    return count;
}

/* Adds a piece's counts to the whole, and leaves it the places at which its own start. */
static void place_piece(lp_obj_counts *whole, lp_obj_counts *piece) {
    const lp_obj_counts own = *piece;
    *piece = *whole;
    for (int kind = 0; kind < LP_OBJ_VECTOR_KINDS; kind++) {
        whole->vectors[kind] += own.vectors[kind];
    }
    whole->faces += own.faces;
    whole->corners += own.corners;
    whole->statements += own.statements;
}

static bool make_room(lp_arena *arena, lp_obj *obj, lp_error *error) {
    const lp_obj_counts *counts = &obj->counts;
    for (int kind = 0; kind < LP_OBJ_VECTOR_KINDS; kind++) {
        const bool is_used = kind == LP_OBJ_POSITION || counts->vectors[kind] > 0;
        if (is_used && (!(obj->vectors[kind] = lp_allocate(arena, counts->vectors[kind], sizeof(float[3]), error)) ||
                        !(obj->corners[kind] = LP_NEW(arena, uint32_t, counts->corners, error)))) {
            return false;
        }
    }
    obj->colors = lp_allocate(arena, counts->vectors[LP_OBJ_POSITION], sizeof *obj->colors, error);
    obj->face_starts = LP_NEW(arena, uint32_t, counts->faces + 1, error);
    obj->statements = LP_NEW(arena, lp_obj_statement, counts->statements, error);
    return obj->colors && obj->face_starts && obj->statements;
}

static void read_pieces(const lp_obj *obj, obj_piece pieces[], size_t count, bool is_counting) {
#pragma omp parallel for schedule(dynamic) if (count > 1)
    for (size_t i = 0; i < count; i++) {
        read_piece(obj, &pieces[i], is_counting);
    }
}

bool lp_parse_obj(lp_arena *arena, lp_obj *obj, lp_error *error) {
    obj_piece *pieces = LP_NEW(arena, obj_piece, lp_length_of(obj->text) / PIECE_BYTES + 1, error);
    if (!pieces) {
        return false;
    }
    const size_t count = cut_into_pieces(obj->text, pieces);
    read_pieces(obj, pieces, count, true);
    for (size_t i = 0; i < count; i++) {
        place_piece(&obj->counts, &pieces[i].next);
    }
    if (!make_room(arena, obj, error)) {
        return false;
    }
    read_pieces(obj, pieces, count, false);
    obj->face_starts[obj->counts.faces] = (uint32_t)obj->counts.corners;
    for (size_t i = 0; i < count; i++) {
        if (pieces[i].fault) {
            return LP_FAIL(error, "line %zu: %s", lp_line_number(obj->text, pieces[i].fault), pieces[i].error.message);
        }
        obj->colored_count += pieces[i].colored_count;
    }
    return true;
}

#include "cal/scanner.h"

#include <ctype.h>
#include <string.h>

#define DIGITS "0123456789"

static bool skip_blanks(lp_cal_token *token, lp_error *error) {
    const char *at = token->text.end;
    for (size_t depth = 0; depth > 0 || *at == '{' || isspace((unsigned char)*at); at++) {
        if (!*at) {
            return LP_FAIL(error, "this comment is never closed; comments nest, so each { needs its own }");
        }
        token->text.start = depth == 0 ? at : token->text.start;
        depth = depth + (*at == '{') - (*at == '}');
    }
    token->text = (lp_span){at, at};
    return true;
}

static bool scan_number(lp_cal_token *token, lp_error *error) {
    const char *end = token->text.start + strspn(token->text.start, DIGITS);
    end += *end == '.' ? 1 + strspn(end + 1, DIGITS) : 0;
    if (*end == 'e' || *end == 'E') {
        end += 1 + (end[1] == '+' || end[1] == '-');
        end += strspn(end, DIGITS);
    }
    token->kind = LP_CAL_NUMBER_TOKEN;
    token->text.end = end;
    return lp_parse_number(token->text, &token->number) ||
           LP_FAIL(error, "\"%.*s\" is not a finite number", LP_QUOTE(token->text));
}

bool lp_cal_scan(lp_cal_token *token, lp_error *error) {
    if (!skip_blanks(token, error)) {
        return false;
    }
    const char *end = token->text.start;
    token->kind = (unsigned char)*end;
    if (isdigit(token->kind) || token->kind == '.') {
        return scan_number(token, error);
    }
    if (isalpha(token->kind) || token->kind == '`') {
        token->kind = LP_CAL_NAME_TOKEN;
        while (isalnum((unsigned char)*end) || *end == '_' || *end == '.' || *end == '`') {
            end++;
        }
    } else if (token->kind != LP_CAL_END_TOKEN) {
        do {
            end++;
        } while (token->kind > 0x7F && (unsigned char)*end > 0x7F);
    }
    token->text.end = end;
    return true;
}

static const char *advice_for(const lp_cal_token *token) {
    const int kind = token->kind;
    switch (kind) {
    case ',':
        return isdigit((unsigned char)*token->text.end) ? "; a number has a decimal point, not a comma" : "";
    case '#':
        return "; comments are written { like this }";
    case '<':
    case '>':
        return "; there are no comparisons, so write a > b as if(a - b, ...)";
    case '&':
    case '|':
    case '!':
        return "; use and(a, b), or(a, b) and not(a)";
    case '%':
        return "; use mod(a, b)";
    case '*':
        return "; a power is written a^b";
    case '_':
        return "; a name starts with a letter";
    case '}':
        return "; no comment is open here";
    default:
        return kind > 0x7F && kind < LP_CAL_NUMBER_TOKEN ? "; outside comments, only ASCII is allowed" : "";
    }
}

bool lp_cal_fail_expected(const lp_cal_token *token, const char *what, lp_error *error) {
    return token->kind == LP_CAL_END_TOKEN
               ? LP_FAIL(error, "expected %s, but the text ends", what)
               : LP_FAIL(error, "expected %s, not \"%.*s\"%s", what, LP_QUOTE(token->text), advice_for(token));
}

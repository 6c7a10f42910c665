#include "scene/json/iso_time.h"
#include "scene/sun_position.h"
#include "support/support.h"

static double days_at(const char *text) {
    lp_error error = {0};
    double days;
    assert_ok(lp_parse_iso_time(text, &days, &error), error);
    return days;
}

TEST(one_moment_has_many_spellings) {
    static const char *const texts[] = {
        "2000-01-02T00:00:00Z", "2000-01-02t00:00z",    "2000-01-02 05:45:00 +05:45", "2000-01-01T20:30:00.000-0330",
        "20000102T020000+02",   "2000-01-01T24:00:00Z", "2000-01-01T23:59:60Z",
    };
    for (size_t i = 0; i < LP_COUNT_OF(texts); i++) {
        assert_near(days_at(texts[i]), 0.5, 1e-10);
    }
    assert_near(days_at("2000-01-01T12:00:08,64Z"), 1e-4, 1e-10);
    assert_near(days_at("1900-03-01T12:00Z") - days_at("1900-02-28T12:00Z"), 1, 1e-10);
}

TEST(unclear_or_impossible_times_are_refused) {
    static const char *const cases[][2] = {
        {"", "not an ISO 8601"},
        {"2024-06-21", "not an ISO 8601"},
        {"21/06/2024 12:00Z", "not an ISO 8601"},
        {"2024-06-21T12:00:00", "offset from UTC"},
        {"2024-06-21T12:00 CET", "offset from UTC"},
        {"2024-06-21T12:00+25:00", "offset from UTC"},
        {"2024-06-21T12:00Z+01:00", "offset from UTC"},
        {"2023-02-29T12:00Z", "no date 2023-02-29"},
        {"2024-21-06T12:00Z", "no date"},
        {"2024-06-21T24:01Z", "no time of day"},
        {"2024-06-21T12:60Z", "no time of day"},
    };
    for (size_t i = 0; i < LP_COUNT_OF(cases); i++) {
        lp_error error = {0};
        double days;
        assert_false(lp_parse_iso_time(cases[i][0], &days, &error));
        assert_contains(error.message, cases[i][1]);
    }
}

/* From pvlib's implementation of it, at sea level, 1010 hPa and 10 C. */
TEST(the_sun_is_where_nrels_algorithm_puts_it) {
    static const struct {
        const char *time;
        double latitude, longitude, azimuth, elevation;
    } cases[] = {
        {"1600-03-01T09:00Z", 43.77, 11.26, 137.0974, 28.9075},
        {"1900-01-01T12:00Z", 51.48, 0, 179.1239, 15.5495},
        {"1969-07-20T13:32-04:00", 28.57, -80.65, 185.2684, 82.0072},
        {"2010-09-15T15:30Z", 78.22, 15.65, 250.3097, 7.0962},
        {"2024-02-29T17:55+05:45", 27.72, 85.32, 260.7591, 1.4209},
        {"2024-06-21T00:00+02:00", 69.65, 18.96, 349.4509, 3.6615},
        {"2030-12-21T13:00+13:00", -36.84, 174.74, 18.1448, 75.9948},
        {"2050-01-10T00:00Z", -90, 0, 181.8301, 21.9931},
        {"2100-03-20T12:20-05:00", -0.18, -78.47, 50.2277, 89.6084},
        {"2400-12-31T08:00-10:00", 21.31, -157.86, 119.6136, 10.0495},
    };
    for (size_t i = 0; i < LP_COUNT_OF(cases); i++) {
        lp_error error = {0};
        lp_sun_angles sun;
        assert_ok(lp_locate_sun(days_at(cases[i].time), cases[i].latitude, cases[i].longitude, &sun, &error), error);
        const double sideways = (sun.azimuth - cases[i].azimuth) * cos(lp_radians(sun.elevation));
        assert_near(hypot(sideways, sun.elevation - cases[i].elevation), 0, 0.02);
    }
}

TEST(distant_years_are_refused) {
    lp_error error = {0};
    lp_sun_angles sun;
    assert_false(lp_locate_sun(days_at("1599-12-01T12:00Z"), 0, 0, &sun, &error));
    assert_false(lp_locate_sun(days_at("2401-02-01T12:00Z"), 0, 0, &sun, &error));
    assert_contains(error.message, "1600 to 2400");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_moment_has_many_spellings),
        cmocka_unit_test(unclear_or_impossible_times_are_refused),
        cmocka_unit_test(the_sun_is_where_nrels_algorithm_puts_it),
        cmocka_unit_test(distant_years_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include <stdio.h>
#include <stdlib.h>

#include "scene/sensors.h"
#include "support/support.h"

static lp_sensor *read_sensors(const char *path, size_t expected_count) {
    lp_error error = {0};
    lp_sensor *sensors;
    size_t count;
    assert_ok(lp_read_sensors(&test_arena, path, &sensors, &count, &error), error);
    assert_int_equal(count, expected_count);
    return sensors;
}

TEST(every_dialect_gives_the_same_points) {
    static const char *const files[] = {
        "1.5 2 -3 0 0 1\n4 5 6 0.25 1 0",
        "\357\273\2771.5,2,-3,0,0,1\r\n4,5,6,0.25,1,0\r\n",
        "  1.5\t\t2 -3\t0 0 1\r+4, 5, 6e0, .25, 1., 0,\r",
        "1.5,2,-3 0,0,1\n4 5 6, 0.25 1 0\n",
        "# grid\n\n1.5 2 -3 0 0 1 # desk\n,,,,,\n ; ;\n\"\",\"\"\n4;5;6;0.25;1;0;;#wall\n",
        "Room 12, second floor\nExported 2024-01-02 10:00\n1.5 2 -3 0 0 1\n4 5 6 0.25 1 0\n",
        "2024 survey\nsep=,\nx,y,z,dx,dy,dz\n1.5,2,-3,0,0,1\n4,5,6,0.25,1,0\n",
        "\"X\",\"Y\",\"Z\",\"DX\",\"DY\",\"DZ\"\n\"1.5\",\"2\",\"-3\",0,0,\"1\"\n4,5,6,0.25,1,0\n",
        "dz dy dx z y x\n1 0 0 -3 2 1.5\n0 1 0.25 6 5 4\n",
        ",name,x,y,z,dx,dy,dz,note\n0,\"desk #1, \"\"east\"\"\",1.5,2,-3,0,0,1,\n1,a b,4,5,6,0.25,1,0,c\n",
        "x,y,z,dx,dy,dz,r,g,b,value,std_error\n1.5,2,-3,0,0,1,7,7,7,7,0\n4,5,6,0.25,1,0,8,8,8,8,nan\n",
        "Y (m);X (m);Z [m];nx;ny;nz\n2;1,5;-3;0;0;1\n5;4;6;0,25;1;0\n",
        "nx x y z dx dy dz\n9 1.5 2 -3 0 0 1\n9 4 5 6 0.25 1 0\n",
        "x y z dx dy dz\n1.5 2 -3 0 0 1\ny,x,z,dx,dy,dz\n5,4,6,0.25,1,0\n",
        "1,500\t2\t-3\t0\t0\t1\n4 5 6 0,25 1 0\n",
        "\"1,5\",2,-3,0,0,1\n4,5,6,\"0,25\",1,0\n",
    };
    for (size_t i = 0; i < LP_COUNT_OF(files); i++) {
        const lp_sensor *sensors = read_sensors(write_scratch("points.txt", files[i]), 2);
        assert_vec3_near(sensors[0].position, 1.5, 2, -3, 0);
        assert_vec3_near(sensors[0].direction, 0, 0, 1, 0);
        assert_vec3_near(sensors[1].position, 4, 5, 6, 0);
        assert_vec3_near(sensors[1].direction, 0.25, 1, 0, 0);
    }
}

TEST(what_could_be_misread_is_refused_with_its_place) {
    static const char *const cases[][2] = {
        {"", "points.txt: no points"},
        {"title\nx,y,z,dx,dy,dz\n", "no points"},
        {"1 2 O 0 0 1\n1 2 3 0 0 1\n", "points.txt:1:5: z is \"O\""},
        {"l 2 3 0 0 1\n1 2 3 0 0 1\n", ":1:1: x is \"l\""},
        {"(1 2 3) (0 0 1)\n1 2 3 0 0 1\n", ":1:1: x is \"(1\""},
        {"nan nan nan nan nan nan\n1 2 3 0 0 1\n", ":1:1: x is \"nan\""},
        {"#N/A,2,3,0,0,1\n1,2,3,0,0,1\n", ":1:1: x is \"#N/A\""},
        {"1 2 3\n1 2 3 0 0 1\n", ":1:6: expected 6 values (x y z dx dy dz) but found 3"},
        {"1 2 3 0 0 1\ntotal\n", ":2:6: expected 6"},
        {"7 1 2 3 0 0 1\n", "add a header"},
        {"1,,3,0,0,1\n", ":1:3: the cell for y is empty"},
        {"1,2,,3,0,0,1\n", "found 7"},
        {"1\t\t3\t0\t0\t1\n", "the cell for y is empty"},
        {"1\t\t3\t0\t0\t1\t5\n1\t2\t3\t0\t0\t1\t5\n", "found 7"},
        {"id\tx\ty\tz\tdx\tdy\tdz\tnote\n1\t\t2\t3\t0\t0\t1\t4 m\n", ":2:3: the cell for x is empty"},
        {"x,y,z,dx,dy,dz,value\n1,2,0,0,1,5\n", "expected 7 values (as in the header) but found 6"},
        {"1,5,2,5,3,0,0,1\n", "decimal commas need semicolons"},
        {"1,5 2 3 0 1\n", "found 5"},
        {"1,234;2;3;0;0;1\n", ":1:1: the comma in \"1,234\" may mark decimals or thousands"},
        {"1.234;2,5;3;0;0;1\n", ":1:7: \"2,5\" has a comma but \"1.234\""},
        {"1.234,5;2;3;0;0;1\n", "no thousands separators"},
        {"y,x,z,a,b,c\n1,2,3,0,0,1\n", ":1:1: the header has no column \"dx\""},
        {"x (mm),y (mm),z (mm),dx,dy,dz\n1,2,3,0,0,1\n", "in metres"},
        {"x,y,z,dx,dy,dz,X\n1,2,3,0,0,1,4\n", ":1:16: the header names this column twice"},
        {"\n1 2 3 0 0 0\n", ":2:7: the direction is zero"},
        {"1 2 3 0 0 1e-200\n", "the direction is zero"},
        {"1 2e12 3 0 0 1\n", ":1:3: y is 2e+12, past the limit"},
        {"1 2 3 0 0 1e999\n", "not a finite number"},
    };
    for (size_t i = 0; i < LP_COUNT_OF(cases); i++) {
        lp_error error = {0};
        lp_sensor *sensors;
        size_t count;
        require(!lp_read_sensors(&test_arena, write_scratch("points.txt", cases[i][0]), &sensors, &count, &error),
                "accepted: %s", cases[i][0]);
        assert_contains(error.message, cases[i][1]);
    }
}

TEST(numbers_round_as_strtod_does) {
    static char text[2000 * 64];
    static double expected[2000];
    uint64_t seed = 1;
    size_t used = 0;
    for (size_t i = 0; i < LP_COUNT_OF(expected); i++) {
        char *row = text + used;
        used += (size_t)sprintf(row, "%.*f 0 0 0 0 1\n", (int)(i % 19),
                                random_between(&seed, -1, 1) * pow(10, (double)(i % 12)));
        expected[i] = strtod(row, NULL);
    }
    const lp_sensor *sensors = read_sensors(write_scratch("points.txt", text), LP_COUNT_OF(expected));
    for (size_t i = 0; i < LP_COUNT_OF(expected); i++) {
        assert_near(sensors[i].position.x, expected[i], 0);
    }
}

TEST(no_path_means_standard_input) {
    assert_non_null(freopen(write_scratch("points.txt", "1 2 3 0 0 1"), "r", stdin));
    assert_vec3_near(read_sensors(NULL, 1)->position, 1, 2, 3, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_dialect_gives_the_same_points),
        cmocka_unit_test(what_could_be_misread_is_refused_with_its_place),
        cmocka_unit_test(numbers_round_as_strtod_does),
        cmocka_unit_test(no_path_means_standard_input),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

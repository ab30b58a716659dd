#pragma once

// Checks a program's frames against approved ones. docs/regression.md gives the rules.
// A frame that fails gives LACQUER_CHECK_FAILED, and lacquer_message() then says why.

#include <lacquer/c/types.h>

/// The defaults pass the noise between drivers, and fail local damage.
typedef struct lacquer_tolerance {
    size_t struct_size;
    const double* levels;           ///< Of 255: a channel may be this far off. By default 2; 0 asks for equal frames.
    size_t pixels;                  ///< This many pixels may be off by any amount.
    const double* flip;             ///< A higher mean FLIP error fails too.
    const lacquer_rect* mask_rects; ///< Parts of the frame that are not compared.
    size_t mask_rect_count;
    const lacquer_image* mask_image; ///< Stretched to the frame. Its light, opaque pixels are not compared either.
} lacquer_tolerance;

/// All zeros if there were not two frames of one size to measure.
typedef struct lacquer_comparison {
    size_t struct_size;
    size_t different_pixels; ///< By any amount.
    size_t wrong_pixels;     ///< By more than noise.
    size_t nan_pixels;
    double max_levels; ///< The largest difference in a channel, of 255.
    int worst_x;       ///< Where that is.
    int worst_y;
    double flip_mean; ///< NVIDIA's perceptual difference: 0 is none, and 1 the most.
    double flip_max;
    double psnr; ///< In decibels. Infinite if the colours are equal.
} lacquer_comparison;

/// `tolerance` and `comparison` may be NULL. The comparison is filled also when the frames differ.
LACQUER_API lacquer_status lacquer_compare(const lacquer_image* reference, const lacquer_image* test,
                                           const lacquer_tolerance* tolerance, lacquer_comparison* comparison);

/// Holds frames against the baselines in a folder, and keeps the results for its reports.
typedef struct lacquer_checker lacquer_checker;

/// Whether new and changed frames become the baselines.
typedef int lacquer_approve;
enum {
    LACQUER_APPROVE_IF_ASKED = 0, ///< If LACQUER_UPDATE is 1 in the environment.
    LACQUER_APPROVE_ALWAYS = 1,
    LACQUER_APPROVE_NEVER = 2
};

typedef struct lacquer_checker_desc {
    size_t struct_size;
    const char* baselines; ///< A folder, which must be given. A checker writes nowhere but here and in `reports`.
    const char* reports;   ///< A folder.
    const char* name;      ///< The stem of the reports' files. By default "report".
    const char* title;     ///< By default "Frames".
    const char* device;    ///< Chooses among drivers' overrides. lacquer_checker_check_run finds it by itself.
    const char* driver;    ///< Approves into the override of this name, a part of the device's.
    lacquer_approve approve;
    int reserved; ///< Must be 0.
} lacquer_checker_desc;

/// Removes the reports of an earlier run, so that none is left to say "passed" if this one crashes.
LACQUER_API lacquer_status lacquer_checker_create(const lacquer_checker_desc* desc, lacquer_checker** checker);
/// NULL is ignored.
LACQUER_API void lacquer_checker_destroy(lacquer_checker* checker);

typedef int lacquer_verdict;
enum {
    LACQUER_VERDICT_BROKEN = 0, ///< The frame could not be drawn or approved, or its baseline could not be read.
    LACQUER_VERDICT_PASSED = 1,
    LACQUER_VERDICT_APPROVED = 2, ///< It was new or had changed, and is now the baseline.
    LACQUER_VERDICT_MISSING = 3,  ///< It has no baseline.
    LACQUER_VERDICT_DIFFERS = 4
};

/// What it points to is valid until the checker's next check, or its end.
typedef struct lacquer_result {
    size_t struct_size;
    const lacquer_comparison* comparison;
    const char* baseline;     ///< The file that the frame was checked against or saved as.
    const char* first_change; ///< The first step that left the baseline, as "use.step". Empty if none is known.
    lacquer_verdict verdict;
    int optimizer_at_fault; ///< Only the unoptimised frame matches the baseline.
} lacquer_result;

/// An "rgba32f" frame's baseline is an EXR file, and any other's a PNG. A `/` in the name makes a folder.
/// `tolerance` and `result` may be NULL. The result is filled if the status is LACQUER_OK or LACQUER_CHECK_FAILED.
LACQUER_API lacquer_status lacquer_checker_check_image(lacquer_checker* checker, const char* name,
                                                       const lacquer_image* image, const lacquer_tolerance* tolerance,
                                                       lacquer_result* result);

/// How to draw the frame that is checked. The checker may do so several times, each from fresh history.
typedef struct lacquer_run {
    size_t struct_size;
    lacquer_renderer* renderer;
    size_t frame_count; ///< The last of them is checked. By default 1.
    /// Renders one frame, counted from 0. The same number must always give the same time and scene.
    lacquer_status (*draw_frame)(int frame, void* user);
    /// The texture target that then holds the frame. Give either this or `capture`.
    lacquer_target* target;
    /// Makes an image of the frame, as from the screen. The checker destroys the image.
    lacquer_status (*capture)(lacquer_image** image, void* user);
    void* user;
} lacquer_run;

/// The same as lacquer_checker_check_image, and a failure names the step that broke, and the params and files that
/// have changed. Of the files, it knows only those on the disk.
LACQUER_API lacquer_status lacquer_checker_check_run(lacquer_checker* checker, const char* name, const lacquer_run* run,
                                                     const lacquer_tolerance* tolerance, lacquer_result* result);
/// Writes NAME.html, NAME.xml (JUnit) and NAME.json into the folder for reports.
LACQUER_API lacquer_status lacquer_checker_write_reports(lacquer_checker* checker);

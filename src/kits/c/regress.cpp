#include "c/convert.hpp"
#include "c/handles.hpp"

#include <lacquer/c/regress.h>
#include <lacquer/regress.hpp>

#include <climits>

using namespace lacquer;
using namespace lacquer::c;

struct lacquer_checker {
    regress::Checker checker;
    // What the last lacquer_result points to.
    regress::Result result{};
    lacquer_comparison comparison{};
};

namespace {

regress::CompareOptions toleranceIn(const lacquer_tolerance* tolerance) {
    const lacquer_tolerance given = optionalStructIn(tolerance, "tolerance");
    regress::CompareOptions options;
    if (given.levels) options.tolerance.levels = positiveOr(*given.levels, 0.0, "levels");
    if (given.flip) options.tolerance.flip = positiveOr(*given.flip, 0.0, "flip");
    options.tolerance.pixels = given.pixels;
    for (const lacquer_rect& rect : arrayIn(given.mask_rects, given.mask_rect_count, "mask_rects"))
        options.mask.rects.push_back({rect.x, rect.y, rect.width, rect.height});
    if (given.mask_image) options.mask.picture = std::make_shared<const Image>(object(given.mask_image));
    return options;
}

lacquer_comparison comparisonOut(const regress::Comparison& comparison) {
    return {.struct_size = sizeof(lacquer_comparison),
            .different_pixels = comparison.differentPixels,
            .wrong_pixels = comparison.wrongPixels,
            .nan_pixels = comparison.nanPixels,
            .max_levels = comparison.maxLevels,
            .worst_x = comparison.worst.x,
            .worst_y = comparison.worst.y,
            .flip_mean = comparison.flip.mean,
            .flip_max = comparison.flip.max,
            .psnr = comparison.psnr};
}

lacquer_verdict verdictOut(regress::Status status) {
    switch (status) {
    case regress::Status::Passed: return LACQUER_VERDICT_PASSED;
    case regress::Status::Approved: return LACQUER_VERDICT_APPROVED;
    case regress::Status::Missing: return LACQUER_VERDICT_MISSING;
    case regress::Status::Differs: return LACQUER_VERDICT_DIFFERS;
    case regress::Status::Broken: break;
    }
    return LACQUER_VERDICT_BROKEN;
}

// Throws Failure if the frame fails, after it has filled `result`.
void checkFrame(lacquer_checker* checker, const char* name, const regress::Draw& draw,
                const lacquer_tolerance* tolerance, lacquer_result* result) {
    notNull(checker, "checker");
    std::optional<StructOut<lacquer_result>> out;
    if (result) out.emplace(result, "result");

    checker->result = checker->checker.check(notNull(name, "name"), draw, toleranceIn(tolerance));
    const regress::Result& ours = checker->result;
    checker->comparison = comparisonOut(ours.comparison);
    if (out)
        out->fill({.comparison = &checker->comparison,
                   .baseline = ours.baseline.c_str(),
                   .first_change = ours.firstChange ? ours.steps[*ours.firstChange].step.c_str() : "",
                   .verdict = verdictOut(ours.status),
                   .optimizer_at_fault = ours.cause == regress::Cause::Optimizer});
    if (!ours.passed()) throw Failure{LACQUER_CHECK_FAILED, ours.message()};
}

Image captureFrame(const lacquer_run& run) {
    if (run.target) return object(run.renderer).read(object(run.target).texture());
    // The image is ours even if the callback goes on to fail.
    struct Captured {
        lacquer_image* image = nullptr;
        ~Captured() { delete image; }
    } captured;
    callHost("'capture'", run.capture, &captured.image, run.user);
    if (captured.image == nullptr) throw Failure{LACQUER_CALLBACK_FAILED, "'capture' gave no image"};
    return std::move(captured.image->image);
}

} // namespace

lacquer_status lacquer_compare(const lacquer_image* reference, const lacquer_image* test,
                               const lacquer_tolerance* tolerance, lacquer_comparison* comparison) {
    return guarded(__func__, [&] {
        const regress::Comparison ours = regress::compare(notNull(reference, "reference")->image,
                                                          notNull(test, "test")->image, toleranceIn(tolerance));
        if (comparison) StructOut(comparison, "comparison").fill(comparisonOut(ours));
        if (!ours.passed()) throw Failure{LACQUER_CHECK_FAILED, ours.problem};
    });
}

lacquer_status lacquer_checker_create(const lacquer_checker_desc* desc, lacquer_checker** checker) {
    return guarded(__func__, [&] {
        auto& out = handleOut(checker, "checker");
        const lacquer_checker_desc given = structIn(desc, "desc");
        requireReserved(given.reserved);
        regress::CheckerDesc ours;
        ours.baselines = notNull(given.baselines, "baselines");
        ours.reports = textOr(given.reports);
        if (given.name) ours.name = given.name;
        if (given.title) ours.title = given.title;
        ours.device = textOr(given.device);
        ours.driver = textOr(given.driver);
        ours.update = choice(given.approve, {regress::updateRequested(), true, false}, "approve");
        out = new lacquer_checker{regress::Checker(std::move(ours))};
    });
}

void lacquer_checker_destroy(lacquer_checker* checker) { delete checker; }

lacquer_status lacquer_checker_check_image(lacquer_checker* checker, const char* name, const lacquer_image* image,
                                           const lacquer_tolerance* tolerance, lacquer_result* result) {
    return guarded(__func__, [&] {
        const Image& frame = object(image);
        checkFrame(checker, name, [&](regress::Probe&) { return frame; }, tolerance, result);
    });
}

lacquer_status lacquer_checker_check_run(lacquer_checker* checker, const char* name, const lacquer_run* run,
                                         const lacquer_tolerance* tolerance, lacquer_result* result) {
    return guarded(__func__, [&] {
        const lacquer_run given = structIn(run, "run");
        Renderer& renderer = object(given.renderer);
        notNull(given.draw_frame, "draw_frame");
        if ((given.target == nullptr) == (given.capture == nullptr))
            refuse("run", "needs either a 'target' or a 'capture'");
        if (given.frame_count > INT_MAX) refuse("frame_count", "is too large");

        const auto draw = [&](regress::Probe& probe) {
            probe.run(renderer, std::max(static_cast<int>(given.frame_count), 1),
                      [&](int frame) { callHost("'draw_frame'", given.draw_frame, frame, given.user); });
            return captureFrame(given);
        };
        checkFrame(checker, name, draw, tolerance, result);
    });
}

lacquer_status lacquer_checker_write_reports(lacquer_checker* checker) {
    return guarded(__func__, [&] { notNull(checker, "checker")->checker.writeReports(); });
}

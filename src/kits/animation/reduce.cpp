// Reduces a file's clips, writes them into it, and measures what was written.

#include "animation/parallel.hpp"
#include "animation/reduce_clip.hpp"

#include <lacquer/animation.hpp>
#include <lacquer/diagnostic.hpp>
#include <lacquer/files.hpp>

#include <nlohmann/json.hpp>

#include <map>
#include <set>

namespace lacquer::animation {
namespace {

Size sizeOf(const gltf::Document& document, const gltf::Entry& animation) {
    Size size;
    std::set<std::size_t> accessors;
    for (const gltf::Entry& channel : animation["channels"].items())
        size.keys +=
            animation["samplers"].item(channel["sampler"].whole())["input"].follow("accessors")["count"].whole();
    for (const gltf::Entry& sampler : animation["samplers"].items())
        for (const char* key : {"input", "output"})
            if (accessors.insert(sampler[key].index("accessors")).second)
                size.bytes += document.storedBytes(sampler[key].follow("accessors"));
    return size;
}

/// Gives a document's animations new keys. Lists of numbers that are the same share an accessor.
class KeyWriter {
public:
    explicit KeyWriter(gltf::Document& document) : document_(document) {}

    void write(std::size_t animation, const Clip& clip, const std::vector<StoredCurve>& curves) {
        // Channels that shared a sampler may now differ, so all but its last user get copies.
        std::map<std::size_t, std::size_t> users;
        for (const gltf::Entry& channel : document_["animations"].item(animation)["channels"].items())
            ++users[channel["sampler"].whole()];
        for (std::size_t index = 0; index < clip.size(); ++index) {
            const nlohmann::json keys = samplerFor(clip[index].property, curves[index]);
            nlohmann::json& json = document_.json()["animations"][animation];
            nlohmann::json& reference = json["channels"][clip[index].channel]["sampler"];
            if (const auto shared = reference.get<std::size_t>(); --users[shared] > 0) {
                reference = json["samplers"].size();
                json["samplers"].push_back(nlohmann::json(json["samplers"][shared]));
            }
            json["samplers"][reference.get<std::size_t>()].update(keys);
        }
    }

private:
    nlohmann::json samplerFor(gltf::Property property, const StoredCurve& stored) {
        const Curve& curve = stored.curve;
        const std::size_t width = curve.width();
        std::vector<double> numbers = curve.slopes.empty() ? curve.values : std::vector<double>();
        for (std::size_t key = 0; key < curve.times.size() && !curve.slopes.empty(); ++key)
            for (const double* part :
                 {&curve.slopes[2 * key * width], curve.key(key).data(), &curve.slopes[(2 * key + 1) * width]})
                numbers.insert(numbers.end(), part, part + width);
        constexpr std::array names{"STEP", "LINEAR", "CUBICSPLINE"};
        return {{"interpolation", names[static_cast<std::size_t>(curve.interpolation)]},
                {"input", accessorFor(curve.times, {.bounds = true})},
                {"output", accessorFor(std::move(numbers),
                                       {.width = property == gltf::Property::Weights ? 1 : width,
                                        .component = stored.packed ? gltf::Component::Short : gltf::Component::Float,
                                        .normalized = stored.packed})}};
    }

    std::size_t accessorFor(std::vector<double> numbers, const gltf::AccessorDesc& desc) {
        const auto [known, isNew] =
            accessors_.try_emplace({desc.width, desc.component, desc.bounds, std::move(numbers)});
        if (isNew) known->second = document_.addAccessor(std::get<std::vector<double>>(known->first), desc);
        return known->second;
    }

    gltf::Document& document_;
    std::map<std::tuple<std::size_t, gltf::Component, bool, std::vector<double>>, std::size_t> accessors_;
};

void requireOneTrackEach(const Clip& clip, const gltf::Entry& animation) {
    std::set<std::pair<std::size_t, gltf::Property>> moved;
    for (const gltf::Track& track : clip)
        if (!moved.emplace(track.node, track.property).second)
            animation["channels"].item(track.channel).refuse("moves what an earlier channel does");
}

/// One clip, on its way through the attempts.
struct Job {
    ClipReport report{};
    Attempt attempt{};
    std::vector<StoredCurve> curves{}; ///< None if it is left as it is.
    bool done = false;
};

/// Judges what an attempt came to in the file, and prepares the next if it will not do.
void review(Job& job, const Size& size, const Measurement& found) {
    const bool grew = size.bytes > job.report.before.bytes;
    job.report.after = size;
    job.report.worstMetres = found.worstMetres;
    job.done = job.curves.empty() || (!grew && found.excesses.empty());
    job.attempt.number = grew ? lastAttempt : job.attempt.number + 1;
    job.attempt.excesses.insert(job.attempt.excesses.end(), found.excesses.begin(), found.excesses.end());
}

} // namespace

std::string ClipReport::text() const {
    const auto rounded = [](double number, double perUnit) {
        return Value(std::round(number * perUnit) / perUnit).toString();
    };
    const double ratio = after.bytes > 0 ? static_cast<double>(before.bytes) / static_cast<double>(after.bytes) : 1;
    return name + ": " + std::to_string(before.keys) + " -> " + std::to_string(after.keys) + " keys, " +
           std::to_string(before.bytes) + " -> " + std::to_string(after.bytes) + " bytes (" + rounded(ratio, 10) +
           ":1), worst error " + rounded(worstMetres * 1000, 1000) + " mm";
}

std::vector<ClipReport> reduce(const ReduceRequest& request) {
    if (!(request.toleranceMetres >= 0) || std::isinf(request.toleranceMetres))
        throw Error(Error::Cause::BadRequest, "the tolerance must be a number, 0 or more");
    const gltf::Document source(request.input);
    source.requireSafeToWrite(request.output);
    gltf::Tree tree = readTree(source);
    std::vector<Clip> clips;
    std::vector<Job> jobs;
    for (const gltf::Entry& animation : source["animations"].items()) {
        requireOneTrackEach(clips.emplace_back(readTracks(source, animation, tree)), animation);
        const std::string name = animation["name"].text();
        jobs.push_back({{name.empty() ? animation.name() : name, sizeOf(source, animation)},
                        {.toleranceMetres = request.toleranceMetres, .cancel = request.cancel}});
    }
    const Body body = readBody(source, std::move(tree), clips);

    std::string bytes;
    do {
        inParallel(jobs.size(), [&](std::size_t index) {
            Job& job = jobs[index];
            if (job.done) return;
            job.curves.clear();
            if (job.attempt.number < lastAttempt && !clips[index].empty())
                job.curves = reduceClip(body, clips[index], job.attempt);
        });
        gltf::Document edited = source;
        KeyWriter writer(edited);
        for (std::size_t index = 0; index < jobs.size(); ++index)
            if (!jobs[index].curves.empty()) writer.write(index, clips[index], jobs[index].curves);
        bytes = edited.encode(request.output);

        const gltf::Document written(request.output, bytes);
        std::vector<Clip> reread;
        for (const gltf::Entry& animation : written["animations"].items())
            reread.push_back(readTracks(written, animation, body.tree));
        inParallel(jobs.size(), [&](std::size_t index) {
            if (jobs[index].done) return;
            review(jobs[index], sizeOf(written, written["animations"].item(index)),
                   measure(body, clips[index], reread[index], request.toleranceMetres));
        });
    } while (!std::ranges::all_of(jobs, &Job::done));
    writeFile(request.output, bytes);

    std::vector<ClipReport> reports;
    reports.reserve(jobs.size());
    for (Job& job : jobs) reports.push_back(std::move(job.report));
    return reports;
}

} // namespace lacquer::animation

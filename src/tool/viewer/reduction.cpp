#include "viewer/reduction.hpp"

#include "viewer/reconcile.hpp"

#include <lacquer/detail/text.hpp>

#include <random>

namespace lacquer::viewer {

/// A reduced file, which goes with this object.
struct Reduction::Result {
    explicit Result(Order given) : order(std::move(given)) {
        std::error_code error;
        const std::filesystem::path temporary = std::filesystem::temp_directory_path(error);
        folder = temporary / ("lacquer-reduced-" + std::to_string(std::random_device{}()));
        if (error || !std::filesystem::create_directory(folder, error))
            throw Error(Error::Cause::System, "cannot make a temporary folder: " + error.message());
    }
    Result(const Result&) = delete;
    Result& operator=(const Result&) = delete;
    ~Result() {
        std::error_code ignored;
        std::filesystem::remove_all(folder, ignored);
    }

    [[nodiscard]] std::string path() const { return pathToUtf8(folder / "reduced.glb"); }

    Order order;
    std::filesystem::path folder;
    std::vector<animation::ClipReport> clips;
};

/// Two copies of the selected view, with its chain and its camera, on a renderer of their own.
class Reduction::SideBySide {
public:
    SideBySide(const Loader& loader, Document& document, const Player& player)
        : document_(document), player_(player), renderer_(loader, stage::rendererDesc()),
          stage_(renderer_, {.scene = "teapot"}), target_(stage_.buildOffscreen()) {}

    Texture draw(const Result& result, const Frame& frame, Extent size) {
        if (const std::tuple now(document_.revision(), document_.viewIndex(), result.path()); now != built_) {
            stage_.reload();
            LayoutDesc layout = document_.describe();
            const ViewDesc view = layout.views.at(document_.viewIndex());
            layout.views = {view, view};
            layout.views[0].viewport = {0, 0, 0.5, 1};
            layout.views[1].viewport = {0.5, 0, 0.5, 1};
            // What follows the file's name chooses a clip or a camera.
            layout.views[1].scene = result.path() + view.scene.text.substr(scene::sceneFile(view.scene.text).size());
            reconcile(stage_, target_, layout);
            camera_ = view.camera;
            built_ = now;
        }
        // Left to themselves, the two would each frame their own bounds.
        const scene::Scene& source = *stage_.sceneOf(target_.view(0));
        for (std::size_t side = 0; side < 2; ++side) {
            target_.view(side).camera() = camera_.value_or(source.cameraAt(frame.timeSeconds));
            if (frame.index == 0) target_.view(side).resetHistory();
        }
        player_.applySwitches(stage_);
        target_.resize(size);
        renderer_.renderFrame(frame);
        return target_.texture();
    }

private:
    Document& document_;
    const Player& player_;
    Renderer renderer_;
    stage::Stage stage_;
    RenderTarget& target_;
    std::tuple<std::uint64_t, std::size_t, std::string> built_;
    std::optional<Camera> camera_;
};

Reduction::Reduction(const Loader& loader, Document& document, Player& player)
    : loader_(loader), document_(document), player_(player) {}

Reduction::~Reduction() { cancel_ = true; }

std::string Reduction::file() const {
    const scene::Scene* scene = document_.view() != nullptr ? document_.stage().sceneOf(*document_.view()) : nullptr;
    return scene != nullptr ? scene->file() : "";
}

const std::vector<animation::ClipReport>& Reduction::clips() const {
    static const std::vector<animation::ClipReport> none;
    return result_ ? result_->clips : none;
}

double Reduction::shownMillimetres() const { return result_ ? result_->order.millimetres : millimetres; }

bool Reduction::update() {
    struct Picture : StandIn {
        Texture draw(const Frame& frame, Extent size) override { return views->draw(*result, frame, size); }
        std::shared_ptr<const Result> result;
        std::shared_ptr<SideBySide> views;
    };

    const std::string path = comparing ? file() : "";
    const Order wanted = path.empty() ? Order{} : Order{path, DiskFileSystem().stamp(path), millimetres};
    const std::shared_ptr<const Result> shown = result_;
    if (wanted != order_) cancel_ = true;
    const bool ended = working() && work_.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
    try {
        if (ended) result_ = work_.get();
    } catch (const std::exception& error) {
        if (cancel_)
            order_ = {};
        else
            problem_ = error.what();
    }
    if (result_ && (result_->order.file != path || !problem_.empty())) result_.reset();

    const bool starts = !working() && wanted != order_;
    if (starts) {
        order_ = wanted;
        problem_.clear();
        cancel_ = false;
    }
    if (starts && !path.empty()) {
        work_ = std::async(std::launch::async, [this, wanted]() -> std::shared_ptr<const Result> {
            const auto result = std::make_shared<Result>(wanted);
            result->clips = animation::reduce({wanted.file, result->path(), wanted.millimetres / 1000, &cancel_});
            return result;
        });
    }
    if (result_ == shown) return ended || starts;

    if (!result_) views_.reset();
    if (result_ && !views_) views_ = std::make_shared<SideBySide>(loader_, document_, player_);
    const auto picture = std::make_shared<Picture>();
    picture->result = result_;
    picture->views = views_;
    player_.playback.standIn = result_ ? picture : nullptr;
    return true;
}

void Reduction::finish() {
    if (file().empty()) throw Error(Error::Cause::BadRequest, "the selected view shows no glTF file");
    comparing = true;
    for (update(); working(); update()) work_.wait();
    if (!problem_.empty()) throw Error(Error::Cause::InvalidFile, problem_);
}

std::string Reduction::save(const std::string& path) {
    finish();
    saved_.save(path, [&] { animation::reduce({result_->order.file, path, millimetres / 1000}); });
    return "Saved " + path;
}

void Reduction::addCommands(console::Console& console) {
    const auto run = [this](console::Arguments words) -> std::string {
        comparing = false;
        if (words[0] == "off") return {};
        const auto given = console::parse<double>(words[0]);
        if (given < 0) throw console::UsageError("a tolerance is 0 or more");
        millimetres = given;
        finish();
        std::vector<std::string> lines;
        lines.reserve(clips().size() + 1);
        for (const animation::ClipReport& clip : clips()) lines.push_back(clip.text());
        if (words.size() > 1) lines.push_back(save(words[1]));
        return join(lines, "\n");
    };
    console.add(
        {"reduce", "MM [FILE]", "Shows the model beside one with fewer keys, and can save that; 'off' ends it", run});
}

} // namespace lacquer::viewer

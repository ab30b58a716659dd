// What the tool links where there is no Embree, so that it can say why it does not bake. No Bake is ever made.

#include <lacquer/bake.hpp>

namespace lacquer::bake {
namespace {

[[noreturn]] void refuseToBake() {
    throw Error(Error::Cause::System, "this build cannot bake: install Embree 3 or 4 and OpenMP, and build again");
}

} // namespace

struct Bake::State {};

Bake::Bake(const std::string& /*path*/, const Settings& /*settings*/) { refuseToBake(); }
Bake::Bake(Bake&&) noexcept = default;
Bake& Bake::operator=(Bake&&) noexcept = default;
Bake::~Bake() = default;

const Settings& Bake::settings() const { refuseToBake(); }
const std::vector<Receiver>& Bake::receivers() const { refuseToBake(); }
const Diagnostics& Bake::warnings() const { refuseToBake(); }
bool Bake::refine(int /*samples*/, const Progress& /*progress*/) { refuseToBake(); }
std::vector<Image> Bake::maps() const { refuseToBake(); }
void Bake::requireSafeToWrite(const std::string& /*path*/) const { refuseToBake(); }
void Bake::save(const std::string& /*path*/) const { refuseToBake(); }

} // namespace lacquer::bake

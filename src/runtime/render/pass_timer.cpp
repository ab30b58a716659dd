#include "render/pass_timer.hpp"

#include <algorithm>

namespace lacquer::render {

void PassTimer::collect(const gl::Api& gl) {
    for (std::size_t age = 1; age <= rounds_.size(); ++age) {
        Round& round = rounds_[(current_ + age) % rounds_.size()];
        GLuint ready = GL_FALSE;
        if (round.last != 0) gl.GetQueryObjectuiv(round.last, GL_QUERY_RESULT_AVAILABLE, &ready);
        if (ready == GL_FALSE) continue;
        round.last = 0;
        for (std::size_t pass = 0; pass < milliseconds_.size(); ++pass) {
            std::array<GLuint64, 2> nanoseconds{};
            for (std::size_t end = 0; end < 2 && round.marked[2 * pass + 1]; ++end)
                gl.GetQueryObjectui64v(round.queries[2 * pass + end].id(), GL_QUERY_RESULT, &nanoseconds[end]);
            milliseconds_[pass] = static_cast<double>(nanoseconds[1] - std::min(nanoseconds[0], nanoseconds[1])) * 1e-6;
        }
    }
}

void PassTimer::begin(gl::Api& gl, std::size_t passes) {
    collect(gl);
    current_ = (current_ + 1) % rounds_.size();
    milliseconds_.resize(passes, -1);
    for (Round& round : rounds_)
        while (round.queries.size() < 2 * passes) round.queries.emplace_back(gl, gl::ObjectKind::Query);
    rounds_[current_].marked.assign(2 * passes, false);
    rounds_[current_].last = 0;
}

void PassTimer::mark(const gl::Api& gl, std::size_t slot) {
    Round& round = rounds_[current_];
    round.marked[slot] = true;
    round.last = round.queries[slot].id();
    gl.QueryCounter(round.last, GL_TIMESTAMP);
    if (gl.batches) gl.Flush();
}

} // namespace lacquer::render

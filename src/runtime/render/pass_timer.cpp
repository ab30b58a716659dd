#include "render/pass_timer.hpp"

#include <algorithm>

namespace lacquer::render {
namespace {

GLuint runningTimeQuery(const gl::Api& gl) {
    GLint query = 0;
    gl.GetQueryiv(GL_TIME_ELAPSED, GL_CURRENT_QUERY, &query);
    return static_cast<GLuint>(query);
}

double measuredMilliseconds(const gl::Api& gl, const gl::Object& first, const gl::Object& second) {
    GLuint64 start = 0;
    GLuint64 end = 0;
    gl.GetQueryObjectui64v(first.id(), GL_QUERY_RESULT, gl.timestamps ? &start : &end);
    if (gl.timestamps) gl.GetQueryObjectui64v(second.id(), GL_QUERY_RESULT, &end);
    return static_cast<double>(end - std::min(start, end)) * 1e-6;
}

} // namespace

void PassTimer::collect(const gl::Api& gl) {
    for (std::size_t age = 1; age <= rounds_.size(); ++age) {
        Round& round = rounds_[(current_ + age) % rounds_.size()];
        GLuint ready = GL_FALSE;
        if (round.last != 0) gl.GetQueryObjectuiv(round.last, GL_QUERY_RESULT_AVAILABLE, &ready);
        if (ready == GL_FALSE) continue;
        round.last = 0;
        for (std::size_t pass = 0; pass < milliseconds_.size(); ++pass) {
            milliseconds_[pass] = round.outcomes[pass] == Outcome::Skipped ? 0 : -1;
            if (round.outcomes[pass] == Outcome::Timed)
                milliseconds_[pass] = measuredMilliseconds(gl, round.queries[2 * pass], round.queries[2 * pass + 1]);
        }
    }
}

void PassTimer::begin(gl::Api& gl, std::size_t passes) {
    collect(gl);
    current_ = (current_ + 1) % rounds_.size();
    milliseconds_.resize(passes, -1);
    for (Round& round : rounds_)
        while (round.queries.size() < 2 * passes) round.queries.emplace_back(gl, gl::ObjectKind::Query);
    rounds_[current_].outcomes.assign(passes, Outcome::Skipped);
    rounds_[current_].last = 0;
}

PassTimer::Measurement::Measurement(PassTimer& timer, const gl::Api& gl, std::size_t pass)
    : timer_(timer), gl_(gl), pass_(pass) {
    Round& round = timer.rounds_[timer.current_];
    round.outcomes[pass] = Outcome::Untimed;
    const GLuint query = round.queries[2 * pass].id();
    if (gl.timestamps)
        gl.QueryCounter(query, GL_TIMESTAMP);
    else if (runningTimeQuery(gl) == 0)
        gl.BeginQuery(GL_TIME_ELAPSED, query);
    if (gl.batches) gl.Flush();
}

PassTimer::Measurement::~Measurement() {
    Round& round = timer_.rounds_[timer_.current_];
    const GLuint query = round.queries[2 * pass_ + (gl_.timestamps ? 1 : 0)].id();
    if (gl_.timestamps)
        gl_.QueryCounter(query, GL_TIMESTAMP);
    else if (runningTimeQuery(gl_) == query)
        gl_.EndQuery(GL_TIME_ELAPSED);
    else
        return;
    round.outcomes[pass_] = Outcome::Timed;
    round.last = query;
    if (gl_.batches) gl_.Flush();
}

} // namespace lacquer::render

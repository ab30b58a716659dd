#include "spy.hpp"

#include <glad/gl.h>

#include <atomic>
#include <cstdlib>
#include <map>
#include <new>

namespace lacquer::testing {
namespace {

thread_local std::size_t allocationCount = 0;
std::atomic<std::size_t> liveBlocks = 0;
std::atomic<std::size_t> liveBytes = 0;

/// It stands before each block, as not every operator delete is told the size.
struct alignas(__STDCPP_DEFAULT_NEW_ALIGNMENT__) BlockHeader {
    std::size_t size;
};

void* allocateBlock(std::size_t size) {
    auto* header = static_cast<BlockHeader*>(std::malloc(sizeof(BlockHeader) + size));
    if (header == nullptr) return nullptr;
    ++allocationCount;
    ++liveBlocks;
    liveBytes += header->size = size;
    return header + 1;
}

void freeBlock(void* memory) {
    if (memory == nullptr) return;
    BlockHeader* header = static_cast<BlockHeader*>(memory) - 1;
    --liveBlocks;
    liveBytes -= header->size;
    std::free(header);
}

void created(GLenum kind, GLuint name) {
    ++glCalls().objectsCreated;
    glCalls().liveObjects.insert({kind, name});
}

void deleted(GLenum kind, GLuint name) { glCalls().liveObjects.extract({kind, name}); }

template <GLenum Kind, auto& Real>
void GLAD_API_PTR generate(GLsizei count, GLuint* names) {
    Real(count, names);
    for (const GLuint name : std::span(names, static_cast<std::size_t>(count))) created(Kind, name);
}

template <GLenum Kind, auto& Real>
void GLAD_API_PTR deleteMany(GLsizei count, const GLuint* names) {
    for (const GLuint name : std::span(names, static_cast<std::size_t>(count))) deleted(Kind, name);
    Real(count, names);
}

template <GLenum Kind, auto& Real, class... Arguments>
GLuint GLAD_API_PTR create(Arguments... arguments) {
    const GLuint name = Real(arguments...);
    created(Kind, name);
    return name;
}

template <GLenum Kind, auto& Real>
void GLAD_API_PTR deleteOne(GLuint name) {
    deleted(Kind, name);
    Real(name);
}

void GLAD_API_PTR link(GLuint program) {
    ++glCalls().programsLinked;
    glLinkProgram(program);
}

void GLAD_API_PTR dispatch(GLuint x, GLuint y, GLuint z) {
    ++glCalls().dispatches;
    glDispatchCompute(x, y, z);
}

void GLAD_API_PTR pushGroup(GLenum source, GLuint id, GLsizei length, const GLchar* text) {
    const auto label = length < 0 ? std::string_view(text) : std::string_view(text, static_cast<std::size_t>(length));
    if (!glCalls().debugGroups.contains(label)) glCalls().debugGroups.emplace(label);
    glPushDebugGroup(source, id, length, text);
}

template <class Function>
Loader::Address address(Function* function) {
    return reinterpret_cast<Loader::Address>(function);
}

} // namespace

GlCalls& glCalls() {
    static GlCalls calls;
    return calls;
}

Loader spyOn(const Loader& loader) {
    static const std::map<std::string_view, Loader::Address> spies{
        {"glGenTextures", address(&generate<GL_TEXTURE, glGenTextures>)},
        {"glDeleteTextures", address(&deleteMany<GL_TEXTURE, glDeleteTextures>)},
        {"glGenFramebuffers", address(&generate<GL_FRAMEBUFFER, glGenFramebuffers>)},
        {"glDeleteFramebuffers", address(&deleteMany<GL_FRAMEBUFFER, glDeleteFramebuffers>)},
        {"glGenRenderbuffers", address(&generate<GL_RENDERBUFFER, glGenRenderbuffers>)},
        {"glDeleteRenderbuffers", address(&deleteMany<GL_RENDERBUFFER, glDeleteRenderbuffers>)},
        {"glGenBuffers", address(&generate<GL_BUFFER, glGenBuffers>)},
        {"glDeleteBuffers", address(&deleteMany<GL_BUFFER, glDeleteBuffers>)},
        {"glGenSamplers", address(&generate<GL_SAMPLER, glGenSamplers>)},
        {"glDeleteSamplers", address(&deleteMany<GL_SAMPLER, glDeleteSamplers>)},
        {"glGenVertexArrays", address(&generate<GL_VERTEX_ARRAY, glGenVertexArrays>)},
        {"glDeleteVertexArrays", address(&deleteMany<GL_VERTEX_ARRAY, glDeleteVertexArrays>)},
        {"glGenQueries", address(&generate<GL_QUERY, glGenQueries>)},
        {"glDeleteQueries", address(&deleteMany<GL_QUERY, glDeleteQueries>)},
        {"glCreateProgram", address(&create<GL_PROGRAM, glCreateProgram>)},
        {"glDeleteProgram", address(&deleteOne<GL_PROGRAM, glDeleteProgram>)},
        {"glCreateShader", address(&create<GL_SHADER, glCreateShader, GLenum>)},
        {"glDeleteShader", address(&deleteOne<GL_SHADER, glDeleteShader>)},
        {"glLinkProgram", address(&link)},
        {"glDispatchCompute", address(&dispatch)},
        {"glPushDebugGroup", address(&pushGroup)},
    };
    return [loader](const char* name) {
        const Loader::Address real = loader.load(name);
        const auto spy = spies.find(name);
        return real != nullptr && spy != spies.end() ? spy->second : real;
    };
}

std::size_t allocations() { return allocationCount; }
Heap liveHeap() { return {liveBlocks, liveBytes}; }

} // namespace lacquer::testing

void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
    return lacquer::testing::allocateBlock(size);
}

void* operator new(std::size_t size) {
    if (void* memory = operator new(size, std::nothrow)) return memory;
    throw std::bad_alloc();
}

void operator delete(void* memory) noexcept { lacquer::testing::freeBlock(memory); }

void operator delete(void* memory, std::size_t /*size*/) noexcept { operator delete(memory); }
void operator delete(void* memory, const std::nothrow_t& /*tag*/) noexcept { operator delete(memory); }

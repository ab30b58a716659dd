# A project of its own, since it needs Effekseer's sources:
#     cmake -S tests/bench/effekseer -B build-effekseer -DEFFEKSEER=PATH && cmake --build build-effekseer
cmake_minimum_required(VERSION 3.22)
project(lacquer_bench_effekseer CXX)

set(CMAKE_UNITY_BUILD ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
set(runtime ${EFFEKSEER}/Dev/Cpp/Effekseer)
file(GLOB_RECURSE sources ${runtime}/*.cpp)
list(FILTER sources EXCLUDE REGEX "/(Network|Material)/")
add_executable(lacquer_bench_effekseer main.cpp ${sources})
target_compile_features(lacquer_bench_effekseer PRIVATE cxx_std_20)
target_compile_options(lacquer_bench_effekseer PRIVATE -O2 -w)
target_compile_definitions(lacquer_bench_effekseer
    PRIVATE NDEBUG SAMPLE=u"${EFFEKSEER}/Dev/Cpp/Test/Resource/Simple_Sprite_FixedYAxis.efk")
target_include_directories(lacquer_bench_effekseer PRIVATE ${runtime})

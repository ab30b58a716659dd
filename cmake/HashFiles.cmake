# A script: writes OUTPUT, a source file whose function gives a hash of SALT and of the files that LIST names.
file(STRINGS ${LIST} paths ENCODING UTF-8)
set(hashes "${SALT}")
foreach(path IN LISTS paths)
    file(SHA1 ${path} hash)
    string(APPEND hashes ${hash})
endforeach()
string(SHA1 hash "${hashes}")
file(WRITE ${OUTPUT} "#include <string_view>
namespace lacquer::library {
std::string_view buildId() { return \"${hash}\"; }
}
")

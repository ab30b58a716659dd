#include "tool/scene/gltf_writer.hpp"

#include <gltf/document.hpp>
#include <lacquer/diagnostic.hpp>

#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

namespace lacquer::gltf {
namespace {

using Numbers = std::vector<double>;

struct Editing : ::testing::Test {
    testing::Scratch scratch;
    testing::GltfWriter file;
    const std::string picture = "\x89PNG and so on";

    [[nodiscard]] Document saved(const Document& model, const std::string& name = "new/out.glb") const {
        model.save(scratch.path(name));
        return Document(scratch.path(name));
    }

    /// Adds an animation, then a skin, whose three accessors share a bufferView.
    void addSharedView() {
        std::vector<float> numbers{0, 1, 1, 2, 3, 4, 5, 6};
        numbers.resize(24, 7);
        const std::string rest = R"(, "componentType": 5126, "bufferView": )" + file.view(numbers) + "}";
        file.append("accessors", R"({"type": "SCALAR", "count": 2)" + rest);
        file.append("accessors", R"({"type": "VEC3", "count": 2, "byteOffset": 8)" + rest);
        file.append("accessors", R"({"type": "MAT4", "count": 1, "byteOffset": 32)" + rest);
        file.parts["animations"] = R"([{"samplers": [{"input": 2, "output": 3}]}])";
        file.parts["skins"] = R"([{"joints": [0], "inverseBindMatrices": 4}])";
    }
};

TEST_F(Editing, WhatIsNotEditedIsKept) {
    file.parts["extras"] = R"({"名": [1.1, 18446744073709551615, null, {}, [], "é"], "bufferView": 1})";
    file.parts["extensionsUsed"] = R"(["VENDOR_thing"])";
    file.parts["nodes"] = R"([{"mesh": 0, "extensions": {"VENDOR_thing": {"empty": {}}}}])";
    const Document model(file.write(scratch));
    EXPECT_EQ(saved(model).json(), model.json());
    Document text = saved(model, "out.GLTF");
    EXPECT_EQ(text.numbersAt(text["meshes"].item(0)["primitives"].item(0)["indices"], 1), (Numbers{0, 1, 2, 0, 2, 3}));
    EXPECT_EQ(saved(text).json(), model.json());
}

TEST_F(Editing, AddedPartsAreReadBack) {
    file.material(R"({"name": "bark", "extras": 5})");
    Document model(file.write(scratch));
    const std::size_t first = model.addAccessor(Numbers{0.5, -2, 3}, {.bounds = true});
    model.addAccessor(Numbers{-1, 0, 1}, {.width = 3, .component = Component::Short, .normalized = true});
    const std::size_t texture = model.addTexture(model.addImage(picture));
    model.addAccessor(Numbers{1, 2, 3, 4, 5, 6}, {.width = 3, .component = Component::Byte, .usage = Usage::Vertices});
    const std::size_t copy = model.copyMaterial(0);
    model.json()["materials"][copy]["occlusionTexture"] = {{"index", texture}};

    const Document out = saved(model);
    const auto accessor = [&](std::size_t index) { return out["accessors"].item(first + index); };
    EXPECT_EQ(out.numbers(accessor(0), 1, ""), (Numbers{0.5, -2, 3}));
    EXPECT_EQ(accessor(0)["min"].numbers(), Numbers{-2});
    EXPECT_EQ(out.numbers(accessor(1), 3, ""), (Numbers{-1, 0, 1}));
    EXPECT_EQ(out.numbers(accessor(2), 3, ""), (Numbers{1, 2, 3, 4, 5, 6}));
    EXPECT_EQ(accessor(2)["bufferView"].follow("bufferViews")["byteStride"].whole(), 4);
    const Entry material = out["materials"].item(1);
    EXPECT_EQ(material["extras"].whole(), 5);
    EXPECT_EQ(out.imageBytes(material["occlusionTexture"]["index"].follow("textures")["source"].follow("images")),
              picture);
    EXPECT_FALSE(out["materials"].item(0)["occlusionTexture"]);
}

TEST_F(Editing, AccessorsThatLoseTheirUsersGoWithTheirBytes) {
    addSharedView();
    Document model(file.write(scratch));
    model.json().erase("animations");
    const Document out = saved(model);
    EXPECT_EQ(out["accessors"].count(), 3);
    EXPECT_EQ(out["buffers"].item(0)["byteLength"].whole(), file.buffer().size() - 32);
    EXPECT_EQ(out.numbersAt(out["skins"].item(0)["inverseBindMatrices"], 16), Numbers(16, 7));
}

TEST_F(Editing, AnUnknownExtensionKeepsItsIndices) {
    addSharedView();
    file.parts["extensionsUsed"] = R"(["VENDOR_thing"])";
    file.parts["extensions"] = R"({"VENDOR_thing": {"data": )" + file.accessor<float>("SCALAR", {42}) + "}}";
    Document model(file.write(scratch));
    model.json().erase("animations");
    const Document out = saved(model);
    EXPECT_EQ(out.numbersAt(out["extensions"]["VENDOR_thing"]["data"], 1), Numbers{42});
}

TEST_F(Editing, PicturesFollowAndNoInputIsWrittenOver) {
    scratch.write("图 a+b.png", picture);
    scratch.write("data.glb", file.buffer());
    file.parts["images"] = R"([{"uri": "图%20a+b.png"}])";
    const Document model(scratch.write("model.gltf", file.json("data.glb")));
    for (const char* name : {"new/out.glb", "new/out.gltf"}) {
        const Document out = saved(model, name);
        EXPECT_EQ(out.imageBytes(out["images"].item(0)), picture);
        EXPECT_EQ(bool(out["images"].item(0)["uri"]), std::string(name).ends_with(".gltf"));
    }
    for (const char* name : {"new/../model.gltf", "data.glb", "out.obj"})
        EXPECT_THROW(model.save(scratch.path(name)), Error) << name;
}

} // namespace
} // namespace lacquer::gltf

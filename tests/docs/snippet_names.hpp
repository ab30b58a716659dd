#pragma once

// What the manual's C++ takes as given.

#include <lacquer/lacquer.hpp>

#include <glad/gl.h>

#include <GLFW/glfw3.h>

#include <iostream>

struct World {
    void draw(const lacquer::CameraState& camera);
    void draw(const lacquer::CameraState& camera, const lacquer::DrawArguments& args);
    void drawNormals(const lacquer::CameraState& camera);
    void drawMonitor(const lacquer::CameraState& camera, unsigned texture);
};

extern World world;
extern lacquer::Renderer renderer;
extern lacquer::RenderView& view;
extern lacquer::Extent size;
extern double now;
extern unsigned colorTexture, depthTexture, videoTexture, myFramebuffer;
extern glm::mat4 myView, myProjection;
extern GLFWwindow *firstWindow, *secondWindow;

#pragma once

#include <lacquer/renderer.hpp>

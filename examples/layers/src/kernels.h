// The arithmetic, written for clarity and not for speed. The CPU and CUDA share it.
#pragma once
#include "launch.h"

template <typename T>
ANYWHERE T InverseRms(const T* row, int64_t dim, double eps) {
  T squares = 0;
  for (int64_t i = 0; i < dim; ++i) squares += row[i] * row[i];
  return 1 / std::sqrt(squares / dim + T(eps));
}

template <typename T>
struct Norm {
  T *out, *x, *weight;
  int64_t dim;
  double eps;
  ANYWHERE void operator()(int64_t row) const {
    T scale = InverseRms(x + row * dim, dim, eps);
    for (int64_t i = 0; i < dim; ++i) out[row * dim + i] = x[row * dim + i] * scale * weight[i];
  }
};

template <typename T>
struct NormInputGradient {
  T *out, *grad, *x, *weight;
  int64_t dim;
  double eps;
  ANYWHERE void operator()(int64_t row) const {
    const T *g = grad + row * dim, *in = x + row * dim;
    T scale = InverseRms(in, dim, eps), dot = 0;
    for (int64_t i = 0; i < dim; ++i) dot += g[i] * weight[i] * in[i];
    for (int64_t i = 0; i < dim; ++i) {
      out[row * dim + i] = scale * (g[i] * weight[i] - in[i] * scale * scale * dot / dim);
    }
  }
};

template <typename T>
struct NormWeightGradient {
  T *out, *grad, *x;
  int64_t rows, dim;
  double eps;
  ANYWHERE void operator()(int64_t i) const {
    out[i] = 0;
    for (int64_t row = 0; row < rows; ++row) {
      out[i] += grad[row * dim + i] * x[row * dim + i] * InverseRms(x + row * dim, dim, eps);
    }
  }
};

template <typename T>
struct Gate {
  T *out, *x;
  int64_t dim;
  ANYWHERE void operator()(int64_t index) const {
    const T* gate = x + index + index / dim * dim;
    out[index] = *gate / (1 + std::exp(-*gate)) * gate[dim];
  }
};

template <typename T>
struct GateGradient {
  T *out, *grad, *x;
  int64_t dim;
  ANYWHERE void operator()(int64_t index) const {
    int64_t at = index + index / dim * dim;
    T sigmoid = 1 / (1 + std::exp(-x[at]));
    out[at] = grad[index] * x[at + dim] * sigmoid * (1 + x[at] * (1 - sigmoid));
    out[at + dim] = grad[index] * x[at] * sigmoid;
  }
};

template <typename T>
struct Rotate {
  T *out, *x;
  int32_t* positions;
  int64_t tokens, pairs;
  double theta, direction;
  ANYWHERE void operator()(int64_t pair) const {
    double frequency = std::pow(theta, -double(pair % pairs) / pairs);
    double angle = direction * positions[pair / pairs % tokens] * frequency;
    T a = x[2 * pair], b = x[2 * pair + 1], cos = std::cos(angle), sin = std::sin(angle);
    out[2 * pair] = a * cos - b * sin;
    out[2 * pair + 1] = a * sin + b * cos;
  }
};

struct Taps {
  static constexpr int kMost = 16;
  double weights[kMost];
  int64_t count;
};

template <typename T>
struct Blend {
  T *out, *x;
  int64_t tokens, dim, direction;
  Taps taps;
  ANYWHERE void operator()(int64_t index) const {
    out[index] = 0;
    for (int64_t tap = 0; tap < taps.count; ++tap) {
      int64_t step = direction * tap, token = index / dim % tokens + step;
      if (0 <= token && token < tokens) out[index] += T(taps.weights[tap]) * x[index + step * dim];
    }
  }
};

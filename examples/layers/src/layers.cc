// Layers of a language model. The contracts in the comments are all the checks and all the glue.
#include <tvm/ffi/reflection/registry.h>

#include "kernels.h"

namespace ffi = tvm::ffi;
using ffi::TensorView;

static int64_t Rows(TensorView x) { return x.size(-1) ? x.numel() / x.size(-1) : 0; }

/// Divide each row by its root mean square, and weight it.
/// \param[out] out    `x.dtype[..., dim] aliases(x)`
/// \param[in]  x      `float32|float64[..., dim] cpu|cuda`
/// \param[in]  weight `x.dtype[dim]`
/// \backward rmsnorm_backward
void RmsNorm(TensorView out, TensorView x, TensorView weight, double eps = 1e-6) {
  Run<Norm>(x, Rows(x), Data{out}, Data{x}, Data{weight}, x.size(-1), eps);
}

/// The gradients of `rmsnorm`.
/// \param[out] x_grad      `x.dtype[..., dim]`
/// \param[out] weight_grad `x.dtype[dim]`
/// \param[in]  grad        `x.dtype[..., dim]`
/// \param[in]  x           `float32|float64[..., dim] cpu|cuda`
/// \param[in]  weight      `x.dtype[dim]`
void RmsNormBackward(TensorView x_grad, TensorView weight_grad, TensorView grad, TensorView x,
                     TensorView weight, double eps) {
  int64_t dim = x.size(-1);
  Run<NormInputGradient>(x, Rows(x), Data{x_grad}, Data{grad}, Data{x}, Data{weight}, dim, eps);
  Run<NormWeightGradient>(x, dim, Data{weight_grad}, Data{grad}, Data{x}, Rows(x), dim, eps);
}

/// Multiply the SiLU of each row's first half by its second half.
/// \param[out] out `x.dtype[..., dim]`
/// \param[in]  x   `float32|float64[..., 2 * dim] cpu|cuda`
/// \backward silu_and_mul_backward
void SiluAndMul(TensorView out, TensorView x) {
  Run<Gate>(x, out.numel(), Data{out}, Data{x}, out.size(-1));
}

/// The gradient of `silu_and_mul`.
/// \param[out] x_grad `x.dtype[..., 2 * dim]`
/// \param[in]  grad   `x.dtype[..., dim]`
/// \param[in]  x      `float32|float64[..., 2 * dim] cpu|cuda`
void SiluAndMulBackward(TensorView x_grad, TensorView grad, TensorView x) {
  Run<GateGradient>(x, grad.numel(), Data{x_grad}, Data{grad}, Data{x}, grad.size(-1));
}

/// Apply the rotary embedding in place.
/// \param[in,out] x         `float32|float64[..., tokens, 2 * pairs] cpu|cuda`
/// \param[in]     positions `int32[tokens]`
/// \backward rope_backward
void Rope(TensorView x, TensorView positions, double theta = 10000.0) {
  Run<Rotate>(x, x.numel() / 2, Data{x}, Data{x}, Data{positions}, x.size(-2), x.size(-1) / 2,
              theta, 1.0);
}

/// The gradient of `rope`.
/// \param[out] x_grad    `x.dtype[..., tokens, 2 * pairs]`
/// \param[in]  grad      `x.dtype[..., tokens, 2 * pairs]`
/// \param[in]  x         `float32|float64[..., tokens, 2 * pairs] cpu|cuda`
/// \param[in]  positions `int32[tokens]`
void RopeBackward(TensorView x_grad, TensorView grad, TensorView x, TensorView positions,
                  double theta) {
  Run<Rotate>(x, x.numel() / 2, Data{x_grad}, Data{grad}, Data{positions}, x.size(-2),
              x.size(-1) / 2, theta, -1.0);
}

/// A plan for blending each token with those before it, by weights that decay.
class Window : public ffi::Object {
 public:
  int64_t size;
  double decay;

  Window(int64_t size, double decay) : size(size), decay(decay) {}
  explicit Window(ffi::UnsafeInit) {}

  /// Blend the tokens.
  /// \param[out] out `x.dtype[..., tokens, dim]`
  /// \param[in]  x   `float32|float64[..., tokens, dim] cpu|cuda`
  /// \backward blend_backward
  void Forward(TensorView out, TensorView x) const { Apply(out, x, -1); }

  /// The gradient of `blend`.
  /// \param[out] x_grad `x.dtype[..., tokens, dim]`
  /// \param[in]  grad   `x.dtype[..., tokens, dim]`
  /// \param[in]  x      `float32|float64[..., tokens, dim] cpu|cuda`
  void Backward(TensorView x_grad, TensorView grad, TensorView x) const { Apply(x_grad, grad, 1); }

  TVM_FFI_DECLARE_OBJECT_INFO_FINAL("layers.Window", Window, ffi::Object);

 private:
  void Apply(TensorView out, TensorView x, int64_t direction) const {
    if (size > Taps::kMost) TVM_FFI_THROW(ValueError) << "the window is too large";
    Taps taps{{}, size};
    for (int64_t tap = 0; tap < size; ++tap) taps.weights[tap] = std::pow(decay, tap);
    Run<Blend>(x, x.numel(), Data{out}, Data{x}, x.size(-2), x.size(-1), direction, taps);
  }
};

TVM_FFI_STATIC_INIT_BLOCK() {
  ffi::reflection::ObjectDef<Window>()
      .def(ffi::reflection::init<int64_t, double>())
      .def_ro("size", &Window::size)
      .def_ro("decay", &Window::decay)
      .def("blend", &Window::Forward)
      .def("blend_backward", &Window::Backward);
  ffi::reflection::GlobalDef()
      .def("layers.rmsnorm", RmsNorm)
      .def("layers.rmsnorm_backward", RmsNormBackward)
      .def("layers.silu_and_mul", SiluAndMul)
      .def("layers.silu_and_mul_backward", SiluAndMulBackward)
      .def("layers.rope", Rope)
      .def("layers.rope_backward", RopeBackward);
}

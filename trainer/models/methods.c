#include "trainer/models/methods.h"

static const tc_method_traits traits[] = {
    [TC_METHOD_TOPOAE] = {.penalty = &tc_signature_penalty},
    [TC_METHOD_AE] = {0},
    [TC_METHOD_TOPOPCA] = {.penalty = &tc_signature_penalty, .linear = true},
    [TC_METHOD_VAE] = {.variational = true},
    [TC_METHOD_TOPOVAE] = {.penalty = &tc_signature_penalty, .variational = true},
    [TC_METHOD_PCA] = {.linear = true},
    [TC_METHOD_VANILLA] = {0},
    [TC_METHOD_SUBBATCH] = {0},
    [TC_METHOD_TOPO] = {.penalty = &tc_connectivity_penalty},
    [TC_METHOD_DECOV] = {.penalty = &tc_covariance_penalty},
    [TC_METHOD_VR] = {.penalty = &tc_variance_penalty},
    [TC_METHOD_CW_CR] = {.penalty = &tc_class_covariance_penalty},
    [TC_METHOD_CW_VR] = {.penalty = &tc_class_variance_penalty},
    [TC_METHOD_JACOBIAN] = {.jacobian = true}};

tc_method_traits tc_traits_of(tc_method method)
{
    return traits[method];
}

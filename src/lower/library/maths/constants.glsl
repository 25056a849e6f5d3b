// Written by `npm run maths -- constants`, from scripts/maths/constants.ts.
// A polynomial's coefficients start with that of the highest power.

const Real RADIANS_PER_DEGREE = Real(0x8efa351294e9c8aeul, -6);
const Real DEGREES_PER_RADIAN = Real(0xe52ee0d31e0fbdc3ul, 5);

// In 2.62.
const uint64_t HALF_PI = 0x6487ed5110b4611aul;

// The words of 2/pi, starting three before the point.
const uint TWO_OVER_PI[] = {
  0x0u, 0x0u, 0x0u, 0xa2f9836eu, 0x4e441529u, 0xfc2757d1u, 0xf534ddc0u, 0xdb629599u,
  0x3c439041u, 0xfe5163abu, 0xdebbc561u, 0xb7246e3au, 0x424dd2e0u, 0x6492eeau, 0x9d1921cu, 0xfe1deb1cu,
  0xb129a73eu, 0xe88235f5u, 0x2ebb4484u, 0xe99c7026u, 0xb45f7e41u, 0x3991d639u, 0x835339f4u, 0x9c845f8bu,
  0xbdf9283bu, 0x1ff897ffu, 0xde05980fu, 0xef2f118bu, 0x5a0a6d1fu, 0x6d367ecfu, 0x27cb09b7u, 0x4f463f66u,
  0x9e5fea2du, 0x7527bac7u, 0xebe5f17bu, 0x3d0739f7u, 0x8a5292eau, 0x6bfb5fb1u, 0x1f8d5d08u
};

// For r quarter turns, with z = (2r)^2 from 0 to 1: sin / r, and then cos, as polynomials in -z. In 1.63.
const uint64_t SINE_AND_COSINE[] = {
  0x5b16eul, 0x7a3bb45ul, 0x78c1d2d40ul, 0x541e0d2172ful,
  0x265a599cc5584ul, 0xa335e33bad56c9ul, 0x14abbce625be52bbul, 0xc90fdaa22168c235ul,
  0x364c97ul, 0x3f398823ul, 0x34da3d8f21ul, 0x1e1f5068355eul,
  0xaae9e3f1e487cul, 0x20783e1036b5586ul, 0x277a79937c8bbc91ul, 0x8000000000000000ul
};

// -r * cot, as a polynomial in the same z. In 0.64, modulo 1.
const uint64_t COTANGENT[] = {
  0x1cf841dul, 0x1302ef5cul, 0x147d69793ul, 0x145de8d483ul,
  0x146086d5e54ul, 0x14645ff974d5ul, 0x14747410612fdul, 0x14b9a2f340a1d7ul,
  0x160c8539c1de36eul, 0x2182a4705ae6ca2eul, 0x5d067c91b1bbead7ul
};

// atan(x) / x for x up to 1/8, as a polynomial in -x^2. In 1.63.
const uint64_t ARC_TANGENT[] = {
  0x813f5fc4b169c33ul, 0x9d5b005950fa887ul, 0xba2dedeb695d05ful, 0xe38e37bcb88d3e9ul,
  0x12492492366a224bul, 0x1999999999903ef9ul, 0x2aaaaaaaaaaaa8e3ul, 0x8000000000000000ul
};

// atan(k / 4), in 0.64.
const uint64_t ARC_TANGENT_OF_QUARTERS[] = {
  0x0ul, 0x3eb6ebf25901bac5ul, 0x76b19c1586ed3da3ul, 0xa4bc7d1934f70924ul, 0xc90fdaa22168c235ul
};

const Real LOG_OF_TWO = Real(0xb17217f7d1cf79acul, -1);
const LongReal LOG2_OF_E = LongReal(uvec3(0xbe87fed0u, 0x5c17f0bbu, 0xb8aa3b29u), 0);

// (2^x - 1) / x for x from 0 to 1. In 0.64.
const uint64_t POWER_OF_TWO[] = {
  0x26f79788ul, 0x1cb0d4a04ul, 0x1e7b024355ul, 0x1b4f8826156ul,
  0x162c1ead717dul, 0xffe5f210e196ul, 0xa18489b231e71ul, 0x5761ff9d9140e9ul,
  0x276556df759a597ul, 0xe35846b824f8636ul, 0x3d7f7bff058b21e2ul, 0xb17217f7d1cf79a8ul
};

// (r * log2(e) - log2(1 + r)) / r^2 for r within 1/64 of 0, as a polynomial in -r. In 0.64.
const uint64_t LOGARITHM[] = {
  0x24f32cf85146c62dul, 0x290e1b92358412cbul, 0x2e2a8e9661a826c3ul, 0x34c2ec1c473c71f7ul,
  0x3d8e13b874eeea9bul, 0x49ddb143bf6be7baul, 0x5c551d94ae0bf749ul, 0x7b1c2770e80ff4a4ul,
  0xb8aa3b295c17f0bcul
};

// log2(64 / k) for k from 32 to 64. In 13.83.
const uvec3 LOG2_OF_FACTORS[] = {
  uvec3(0x0u, 0x0u, 0x80000u), uvec3(0xe33b27e4u, 0xb229c409u, 0x7a514u),
  uvec3(0x4c199d64u, 0x4829b767u, 0x74ce0u), uvec3(0xc69d8439u, 0x77325861u, 0x6f73au),
  uvec3(0x8605ff4fu, 0x5c604297u, 0x6a3feu), uvec3(0xc101ee13u, 0x1d24b136u, 0x6530au),
  uvec3(0x5dc57266u, 0x946fd97fu, 0x6043eu), uvec3(0xcfb748d7u, 0xa9e3f18u, 0x5b77fu),
  uvec3(0xa036da81u, 0xf6865c8eu, 0x56cb0u), uvec3(0x350e55bfu, 0xc64c5e64u, 0x523bbu),
  uvec3(0xe969a95fu, 0xaedc1d1eu, 0x4dc88u), uvec3(0xeb7d7221u, 0x8118efabu, 0x49702u),
  uvec3(0x2038283du, 0x83f9a2beu, 0x45315u), uvec3(0x263cd9d0u, 0x52e69f26u, 0x410afu),
  uvec3(0x69df6a2bu, 0xbfca7156u, 0x3cfbeu), uvec3(0x8712bb16u, 0xb85a8bfcu, 0x39033u),
  uvec3(0xc302ffa7u, 0x2e30214bu, 0x351ffu), uvec3(0x4ccd5370u, 0x157f7a6u, 0x31513u),
  uvec3(0x406db502u, 0xed0cb91du, 0x2d961u), uvec3(0xf1c9d0bu, 0x7659d8b3u, 0x29edfu),
  uvec3(0xcb4492fu, 0xdc6e1dcdu, 0x2657fu), uvec3(0xe46a1f0u, 0xa6c7e2bu, 0x22d38u),
  uvec3(0x4908fef6u, 0x8a9063e3u, 0x1f5fdu), uvec3(0xc06f02beu, 0x7a7fff4cu, 0x1bfc6u),
  uvec3(0x2666a9b8u, 0x80abfbd3u, 0x18a89u), uvec3(0x20c8720eu, 0xc29ffacbu, 0x1563du),
  uvec3(0x6d2d23afu, 0xdc2ab349u, 0x122dau), uvec3(0xb3259d2cu, 0xd74797eau, 0xf058u),
  uvec3(0x6339da29u, 0x24b67ddau, 0xbeb0u), uvec3(0xe8663151u, 0x953002a4u, 0x8dd9u),
  uvec3(0x5577970eu, 0x53276563u, 0x5dceu), uvec3(0xac6ca907u, 0xdd0c3e6au, 0x2e87u),
  uvec3(0x0u, 0x0u, 0x0u)
};

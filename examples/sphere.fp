!!ARBfp1.0
# A lit sphere, in the assembly language of 2002. No current API runs it, and an R300 has neither LIT nor LRP.

PARAM light = { -0.48, 0.6, 0.64, 0 };
PARAM halfway = { -0.265, 0.331, 0.906, 0 };
TEMP normal, terms, shade;

MAD normal.xy, fragment.texcoord[0], { 3.3, 2.2, 0, 0 }, { -1.65, -1.1, 0, 0 };
MOV normal.z, 0;
DP3 normal.w, normal, normal;
SUB normal.w, 1, normal.w;
RSQ normal.z, normal.w;
RCP normal.z, normal.z;

DP3 terms.x, normal, light;
DP3 terms.y, normal, halfway;
MOV terms.zw, 40;
LIT terms, terms;
LRP shade, terms.y, { 0.95, 0.45, 0.15, 1 }, { 0.15, 0.05, 0.1, 1 };
ADD shade.xyz, shade, terms.z;
CMP result.color, normal.w, { 0.1, 0.12, 0.18, 1 }, shade;
END

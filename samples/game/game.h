/* A small top-down game on SDL2. A pixel is one unit, and Y is up. */
#ifndef KTX_SAMPLES_GAME_GAME_H
#define KTX_SAMPLES_GAME_GAME_H

#include <SDL.h>

#include "assets.h" /* Written by ktx-cook --header. */

enum {
    SCREEN_WIDTH = 320,
    SCREEN_HEIGHT = 192,
    LOADING_FRAMES = 24
};

typedef struct Input {
    ktx_vec2 move;
    bool fire;
    bool change_skin;
} Input;

typedef struct Music {
    SDL_AudioDeviceID device;
    ktx_stream *stream;
    float volume;
    bool loops;
    int starts;
} Music;

typedef struct Game {
    ktx_runtime *rt;
    ktx_world *world;
    SDL_Renderer *renderer;
    Input input;
    Music music;
    ktx_entity player;
    ktx_entity hud;
    int loading_frames;
} Game;

/* scripts.c */
ktx_status register_scripts(Game *game);
void travel(Game *game, const char *scene);

/* music.c: registers the script for AudioSource. */
ktx_status register_music(Game *game);

/* draw.c */
ktx_status register_textures(Game *game);
void draw(Game *game);

#endif

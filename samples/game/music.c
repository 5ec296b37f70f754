/* Plays an AudioSource on SDL's audio thread, straight from the pak. It takes the one format that this game's music
 * has; a real game would hand the stream to a decoder. */
#include "samples/game/game.h"

enum {
    WAV_HEADER_SIZE = 44,
    SAMPLE_RATE = 11025,
    SILENCE = 128
};

static void fill(void *user, Uint8 *samples, int count)
{
    const Music *music = user;
    size_t got = 0;
    (void)ktx_stream_read(music->stream, samples, (size_t)count, &got);
    if (got < (size_t)count && music->loops) {
        size_t more = 0;
        (void)ktx_stream_seek(music->stream, WAV_HEADER_SIZE);
        (void)ktx_stream_read(music->stream, samples + got, (size_t)count - got, &more);
        got += more;
    }
    for (size_t i = 0; i < (size_t)count; i++)
        samples[i] = (Uint8)(i < got ? SILENCE + (float)(samples[i] - SILENCE) * music->volume : SILENCE);
}

/* Create runs once for a kept entity, so the music does not start again with each level. */
static void start(const ktx_script_call *call)
{
    Game *game = call->user;
    Music *music = &game->music;
    const KtxAudioSource *source = call->component;
    if (!source->PlayOnAwake || ktx_stream_open(game->rt, source->Clip, &music->stream) != KTX_OK)
        return;

    (void)ktx_stream_seek(music->stream, WAV_HEADER_SIZE);
    music->loops = source->Loop;
    music->volume = (float)ktx_values_get_float(ktx_prefs(game->saves), "volume", (double)source->Volume);
    music->starts++;
    const SDL_AudioSpec format = {
        .freq = SAMPLE_RATE, .format = AUDIO_U8, .channels = 1, .samples = 512, .callback = fill, .userdata = music
    };
    music->device = SDL_OpenAudioDevice(NULL, 0, &format, NULL, 0);
    SDL_PauseAudioDevice(music->device, 0);
}

static void stop(const ktx_script_call *call)
{
    Music *music = &((Game *)call->user)->music;
    SDL_CloseAudioDevice(music->device);
    ktx_stream_close(music->stream);
    music->stream = NULL;
}

void change_volume(Game *game)
{
    Music *music = &game->music;
    SDL_LockAudioDevice(music->device);
    music->volume = music->volume > 0 ? music->volume - 0.25F : 1;
    SDL_UnlockAudioDevice(music->device);
    (void)ktx_values_set_float(ktx_prefs(game->saves), "volume", (double)music->volume);
}

ktx_status register_music(Game *game)
{
    const ktx_script_desc script = {
        .struct_size = sizeof script, .type = "AudioSource", .user = game, .create = start, .destroy = stop
    };
    return ktx_script_register(game->world, &script);
}

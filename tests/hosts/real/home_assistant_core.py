"""Runs in Home Assistant's own Python: its core, with the Wyoming integration and an Assist pipeline.

Arguments: a folder for its configuration, its own port, and the service's. Each line of standard input is a
turn as JSON, with `text` or with a file of raw `sound`. Each line of standard output is how that turn ended.
"""

import asyncio
import json
import sys
from pathlib import Path

from homeassistant import bootstrap, config_entries, loader
from homeassistant.auth import auth_manager_from_config
from homeassistant.components import assist_pipeline, stt
from homeassistant.components.assist_pipeline import PipelineStage
from homeassistant.components.network import util as network
from homeassistant.core import Context, HomeAssistant
from homeassistant.helpers import chat_session
from homeassistant.setup import async_setup_component

CHUNK = 1024  # bytes, as ESPHome's satellites send them
network.async_get_source_ip = lambda _: "127.0.0.1"  # it would ask for the route to a public address


async def start(folder, port, service):
    hass = HomeAssistant(folder)
    hass.config.skip_pip = True
    loader.async_setup(hass)
    hass.config_entries = config_entries.ConfigEntries(hass, {})
    await bootstrap.async_load_base_functionality(hass)
    hass.auth = await auth_manager_from_config(hass, [], [])
    config = {"http": {"server_host": ["127.0.0.1"], "server_port": int(port)}}
    for domain in ("homeassistant", "http", "wyoming"):
        assert await async_setup_component(hass, domain, config), domain
    await hass.async_start()
    await hass.config_entries.flow.async_init(
        "wyoming", context={"source": "user"}, data={"host": "127.0.0.1", "port": int(service)}
    )
    await hass.async_block_till_done()
    return hass


async def microphone(path):
    """It never ends: the service has to."""
    data = await asyncio.to_thread(Path(path).read_bytes)
    while True:
        yield data[:CHUNK].ljust(CHUNK, b"\0")
        data = data[CHUNK:]
        await asyncio.sleep(CHUNK / 32000)


async def take_turn(hass, satellite, language, text=None, sound=None):
    await assist_pipeline.async_update_pipeline(
        hass,
        assist_pipeline.async_get_pipeline(hass),
        conversation_engine="conversation.voice_mia",
        stt_engine="stt.voice_mia",
        **dict.fromkeys(("language", "conversation_language", "stt_language"), language),
    )
    events = []
    common = {"context": Context(), "event_callback": events.append, "end_stage": PipelineStage.INTENT}
    if sound:
        form = stt.AudioFormats.WAV, stt.AudioCodecs.PCM, stt.AudioBitRates(16), stt.AudioSampleRates(16000)
        await assist_pipeline.async_pipeline_from_audio_stream(
            hass,
            stt_metadata=stt.SpeechMetadata(language, *form, stt.AudioChannels(1)),
            stt_stream=microphone(sound),
            satellite_id=satellite,
            **common,
        )
    else:
        pipeline = assist_pipeline.async_get_pipeline(hass)
        run = assist_pipeline.PipelineRun(hass, pipeline=pipeline, start_stage=PipelineStage.INTENT, **common)
        with chat_session.async_get_chat_session(hass, None, context=None) as session:
            turn = assist_pipeline.PipelineInput(
                run=run, session=session, intent_input=text, satellite_id=satellite
            )
            await turn.execute(validate=True)
    ends = {event.type: event.data for event in events}
    if "error" in ends:
        return ends["error"]
    output = ends["intent-end"]["intent_output"]
    return [output["response"]["speech"]["plain"]["speech"], output["continue_conversation"]]


async def main():
    hass = await start(*sys.argv[1:])
    while line := await asyncio.to_thread(sys.stdin.readline):
        print(json.dumps(await take_turn(hass, **json.loads(line))), flush=True)
    await hass.async_stop()


if __name__ == "__main__":
    asyncio.run(main())
